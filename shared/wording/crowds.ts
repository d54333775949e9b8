import type { CrowdOutcome, CrowdWorker, Platform } from "../api/crowds.ts";

export const PLATFORM_NAMES: Record<Platform, string> = { prolific: "Prolific", connect: "CloudResearch Connect" };

export const OUTCOME_NAMES: Record<CrowdOutcome | CrowdWorker["outcome"], string> = {
  completed: "Completed",
  no_consent: "No consent",
  failed_test: "Failed the test",
  paused: "Failed the checks or paused",
  no_work: "No work left",
  full: "Full or closed",
  moved_on: "Left for another link",
  removed: "Removed",
  working: "Not finished",
};
