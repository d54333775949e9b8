// Days as people type them, and where a day begins in a time zone. A day is written "YYYY-MM-DD", which sorts as text.

export const DAY_MS = 86_400_000;

const MONTHS = "January February March April May June July August September October November December".split(" ");
const NEAR_DAYS = new Map([
  ["yesterday", -1],
  ["today", 0],
  ["tomorrow", 1],
]);

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** As "4 January 2027", which nobody can misread. */
export function dayInWords(day: string): string {
  const [year, month = 1, date] = day.split("-").map(Number);
  return `${date} ${MONTHS[month - 1]} ${year}`;
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/** The day that the calendar shows in a time zone at a moment. */
export function dayAt(moment: number, timeZone = "UTC"): string {
  const format = new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  const parts = new Map(format.formatToParts(moment).map(({ type, value }) => [type, value]));
  return `${parts.get("year")}-${parts.get("month")}-${parts.get("day")}`;
}

/** A day's first moment. It is searched for, since a change of the clocks can skip midnight or repeat it. */
export function startOfDay(day: string, timeZone = "UTC"): number {
  const step = 15 * 60_000;
  let [before, within] = [Date.parse(day) - DAY_MS, Date.parse(day) + DAY_MS];
  while (within - before > step) {
    const middle = before + Math.floor((within - before) / step / 2) * step;
    if (dayAt(middle, timeZone) < day) before = middle;
    else within = middle;
  }
  return within;
}

/** `Date.UTC` alone would take 30 February for a day in March. */
function existing(year: number, month: number, date: number): string[] {
  const made = new Date(Date.UTC(year, month - 1, date));
  const exists = year >= 1970 && year <= 2999 && made.getUTCMonth() === month - 1 && made.getUTCDate() === date;
  return exists ? [made.toISOString().slice(0, 10)] : [];
}

/** Every day that the text could mean, or null if it does not look like a date with its year. */
function readingsOf(text: string): string[] | null {
  const words = text
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1 $2 $3")
    .replace(/(?<=\d)(st|nd|rd|th)\b|\bof\b/g, "")
    .split(/[\s,./-]+/)
    .filter(Boolean);
  const monthOf = (word: string): number =>
    word.length < 3 ? 0 : MONTHS.findIndex((name) => name.toLowerCase().startsWith(word)) + 1;
  const shape = words.map((word) =>
    /^\d{4}$/.test(word) ? "Y" : /^\d\d?$/.test(word) ? "n" : monthOf(word) ? "M" : "?",
  );
  const [one = 0, two = 0, three = 0] = words.map((word) => monthOf(word) || Number(word));
  const byShape: Record<string, string[]> = {
    Ynn: existing(one, two, three),
    YMn: existing(one, two, three),
    nMY: existing(three, two, one),
    MnY: existing(three, one, two),
    nnY: [...new Set([...existing(three, two, one), ...existing(three, one, two)])],
  };
  return byShape[shape.join("")] ?? null;
}

/** Reads "2027-01-31", "31/1/2027", "Jan 31, 2027", "today" and the like. It never guesses between two days. */
export function readDay(typed: string, timeZone = "UTC", now = Date.now()): { day: string } | { problem: string } {
  const text = typed.trim().toLowerCase();
  const near = NEAR_DAYS.get(text);
  if (near !== undefined) return { day: addDays(dayAt(now, timeZone), near) };
  const readings = readingsOf(text);
  if (!readings)
    return { problem: `"${typed}" is not a day with its year. Write it as 2027-01-31 or 31 Jan 2027, without a time.` };
  const [day, other] = readings;
  if (!day) return { problem: `There is no such day as "${typed}".` };
  if (other)
    return { problem: `"${typed}" could be ${dayInWords(day)} or ${dayInWords(other)}. Write ${day} or ${other}.` };
  return { day };
}
