import type { Pane } from "../../../shared/orientation.ts";
import type { Side } from "../../../shared/scales.ts";

export const sideTitles = (left: Side): Record<Pane, string> =>
  left === "a" ? { left: "Left (A)", right: "Right (B)" } : { left: "Left (B)", right: "Right (A)" };

export const BLIND_HINT = "Say left and right as shown here. Name no model, judge or other person's label.";
