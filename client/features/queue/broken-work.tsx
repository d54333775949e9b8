// Shown in place of work whose media will not load. It can be reported or skipped, but not answered.
import type { ReactNode } from "react";
import { Loading } from "../../ui/page.tsx";
import type { Props } from "./media-failure.tsx";
import { useScript } from "./use-fetched-ahead.ts";

/** Its script can wait until it is needed, because media count as failed only while the server answers. */
export function BrokenWork(props: Props): ReactNode {
  const loaded = useScript("media failure", () => import("./media-failure.tsx"), true);
  return loaded ? <loaded.FailedMedia {...props} /> : <Loading />;
}
