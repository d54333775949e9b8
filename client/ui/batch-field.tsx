import { type ComponentProps, type ReactNode, useId } from "react";
import { useApi, useProjectParams } from "../lib/queries.ts";
import { TextField } from "./form.tsx";

/** Takes the name of one of the project's batches, which it offers, or of a new one. */
export function BatchField(props: Omit<ComponentProps<typeof TextField>, "label">): ReactNode {
  const { batches } = useApi("GET /api/projects/:project", useProjectParams());
  const list = useId();
  return (
    <>
      <TextField label="Batch" list={list} maxLength={80} autoComplete="off" {...props} />
      <datalist id={list}>
        {batches.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
