import type { ReportOptions } from "../../../../shared/api/report-kinds.ts";
import { addDays, dayInWords, isTimeZone, readDay, startOfDay } from "../../../../shared/dates.ts";
import { Refusal } from "../../../errors.ts";

type Days = Pick<ReportOptions, "from" | "to"> & { time_zone: string };

/** From `start`, and up to but not including `end`, in epoch milliseconds. */
export interface Span {
  start: number;
  end: number;
}

/** The typed days as YYYY-MM-DD. */
export function daysOf({ from: typedFrom, to: typedTo, time_zone = "UTC" }: ReportOptions): Days {
  if (!isTimeZone(time_zone))
    throw new Refusal("invalid", `"${time_zone}" is not a time zone. Give a name such as UTC or America/New_York.`);
  const [from, to] = [typedFrom, typedTo].map((typed) => {
    const read = typed === undefined ? undefined : readDay(typed, time_zone);
    if (read && "problem" in read) throw new Refusal("invalid", read.problem);
    return read?.day;
  });
  if (from && to && from > to)
    throw new Refusal("invalid", `The range ends on ${dayInWords(to)}, before it starts on ${dayInWords(from)}.`);
  return { from, to, time_zone };
}

export const spanOf = ({ from, to, time_zone }: Days): Span => ({
  start: from ? startOfDay(from, time_zone) : 0,
  end: to ? startOfDay(addDays(to, 1), time_zone) : Number.MAX_SAFE_INTEGER,
});
