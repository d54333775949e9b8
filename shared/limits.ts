// These limits are kept apart from the schemas that enforce them, so that pages can use them without loading zod.
export const MAX_WRITTEN_LENGTH = 20_000;
/** Of a question, its answer, or a note. */
export const MAX_MESSAGE_LENGTH = 4000;
export const MESSAGES_PER_PAGE = 50;
export const MAX_CRITERIA = 12;
export const MAX_CRITERION_KEY = 40;
export const MIN_LEVELS = 2;
/** Levels are numbered from 0 or from 1, so this is also the highest score. */
export const MAX_LEVELS = 7;
export const MAX_QUESTIONS = 12;
/** Each option of a choice has a digit as its key. */
export const MAX_OPTIONS = 9;
export const MAX_EXAMPLES = 20;
export const MAX_HEADING_LENGTH = 80;
export const MAX_QUESTION_LENGTH = 300;
export const MAX_SECONDS = 1e7;
export const MAX_EVIDENCE = 50;
export const MAX_QUOTE_LENGTH = 2000;
export const MAX_FILE_BYTES = 2 * 1024 ** 3;

export const fileLimitInWords = (maxBytes: number): string => `A file can be at most ${maxBytes / 1024 ** 3} GB.`;
