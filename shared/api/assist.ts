import { z } from "zod";

export const ALL_JUDGES = "all";

/** What judges' answers added to people's votes. */
export const assist = z.object({
  judges: z.array(z.string()),
  /** Judges that answered the labelled pairs more or less often than the rest. */
  left_out: z.array(z.string()),
  /** Pairs that those in `judges` answered, and that have no vote. */
  unlabelled_pairs: z.int(),
  /** How many more labels would have narrowed the intervals as much. */
  labels_worth: z.int(),
  /** Why that is 0, if it is. */
  reason: z.string().nullable(),
});
export type Assist = z.infer<typeof assist>;
