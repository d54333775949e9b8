import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useDeferredValue } from "react";
import { nameKey } from "../../../../shared/text.ts";
import { text, useAddress } from "../../../lib/address.ts";
import { queryFor, useProjectParams } from "../../../lib/queries.ts";
import { Dropdown } from "../../../ui/dropdown.tsx";

/** The batch in the address, and the control that changes it. A project without batches has no control. */
export function useBatchChoice(): [batch: string | undefined, control: ReactNode] {
  const [chosen, choose] = useAddress("batch", "", text, "push");
  const { data } = useQuery(queryFor("GET /api/projects/:project/batches", useProjectParams()));
  const names = data?.batches.map(({ name }) => name) ?? [];
  const control = names.length > 0 && (
    <Dropdown
      aria-label="Batch"
      className="control w-auto max-w-52"
      none="The whole project"
      options={names.map((name) => [name, `Batch ${name}`])}
      value={names.find((name) => nameKey(name) === nameKey(chosen)) ?? ""}
      onChange={({ target }) => choose(target.value)}
    />
  );
  // The last figures stay on screen while those of another batch load.
  return [useDeferredValue(chosen) || undefined, control];
}
