import { type Order, sideIn } from "./orientation.ts";

/** A reviewer's note travels to the log, the pair's page and exports, where only A and B are known. */
export const withSides = (note: string, shown: Order): string =>
  note &&
  `${note} (Left was ${sideIn("left", shown).toUpperCase()}, right was ${sideIn("right", shown).toUpperCase()}.)`;

/** Such a note speaks of its author's left and right, so it cannot be passed on to people who saw other sides. */
export const hasSides = (note: string): boolean => /\(Left was [AB], right was [AB]\.\)$/.test(note);
