import { expect, test } from "vitest";
import { readDay, startOfDay } from "../../shared/dates.ts";

test.each([
  "2027-01-31",
  "2027/1/31",
  "20270131",
  "31.01.2027",
  "1/31/2027",
  "31 Jan 2027",
  "31-jan-2027",
  " January 31st, 2027 ",
  "31st of January 2027",
])("%s is read as a day", (typed) => expect(readDay(typed)).toEqual({ day: "2027-01-31" }));

test.each([
  ["3/4/2027", "could be 3 April 2027 or 4 March 2027. Write 2027-04-03 or 2027-03-04."],
  ["2027-02-30", "no such day"],
  ["13/13/2027", "no such day"],
  ["31 Jan", "with its year"],
  ["27-01-03", "with its year"],
  ["2027-01-31T10:00", "without a time"],
  ["", "not a day"],
])("%s is refused", (typed, words) => expect(readDay(typed)).toEqual({ problem: expect.stringContaining(words) }));

test("today is the day in the time zone", () => {
  const now = Date.parse("2027-01-01T03:00Z");
  expect(readDay("Today", "UTC", now)).toEqual({ day: "2027-01-01" });
  expect(readDay("yesterday", "America/Los_Angeles", now)).toEqual({ day: "2026-12-30" });
});

test.each([
  ["2027-01-31", "UTC", "2027-01-31T00:00Z"],
  ["2027-01-31", "Asia/Kathmandu", "2027-01-30T18:15Z"],
  ["2027-01-31", "Pacific/Kiritimati", "2027-01-30T10:00Z"],
  ["2026-03-08", "America/New_York", "2026-03-08T05:00Z"],
  ["2026-03-09", "America/New_York", "2026-03-09T04:00Z"],
  // The clocks went from 23:59 to 01:00.
  ["2018-11-04", "America/Sao_Paulo", "2018-11-04T03:00Z"],
])("%s begins in %s at %s", (day, zone, moment) => expect(startOfDay(day, zone)).toBe(Date.parse(moment)));
