import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { ShortTask } from "../../../../shared/api/reports.ts";
import { describeShortTask } from "../../../../shared/wording/people.ts";
import { useProjectParams } from "../../../lib/queries.ts";
import { useFirst } from "../../../ui/show-more.tsx";

const SHOWN_AT_FIRST = 4;

export function ShortTasks({ tasks }: { tasks: ShortTask[] }): ReactNode {
  const here = useProjectParams();
  const [shown, more] = useFirst(tasks, SHOWN_AT_FIRST, "");
  if (tasks.length === 0) return null;
  return (
    <div className="wrap-anywhere flex flex-col gap-1 rounded-lg bg-gold-fill/15 px-4 py-2">
      {shown.map((short) => (
        <p key={short.task}>
          {describeShortTask(short)}{" "}
          <Link to="/projects/$project/team" {...here} className="link font-medium">
            {short.task === null ? "Invite annotators" : "Add people to it"}
          </Link>
        </p>
      ))}
      {more}
    </div>
  );
}
