import type { ReactNode } from "react";
import { Notice } from "../../ui/page.tsx";

export function UnfairSample({ report }: { report: { unfair_sample?: string } }): ReactNode {
  return report.unfair_sample && <Notice>{report.unfair_sample}</Notice>;
}
