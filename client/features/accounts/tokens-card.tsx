import { type ReactNode, useState } from "react";
import type { Token, TokenRequest } from "../../../shared/api/accounts.ts";
import type { Role } from "../../../shared/api/endpoint.ts";
import { ROLE_NAMES } from "../../../shared/wording/access.ts";
import { api } from "../../lib/api.ts";
import { useChange, useProjectParams, useUser } from "../../lib/queries.ts";
import { Button } from "../../ui/button.tsx";
import { DropdownField } from "../../ui/dropdown.tsx";
import { Failed, onSubmitted, TextField } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";
import { CopyField } from "./copy-field.tsx";
import { TokenTable } from "./token-table.tsx";

export const ROLE_OPTIONS = Object.entries(ROLE_NAMES);

export function TokensCard({ tokens }: { tokens: Token[] }): ReactNode {
  const { params } = useProjectParams();
  const [secrets, setSecrets] = useState<Record<number, string>>({});
  const create = useChange(async (body: TokenRequest) => {
    const { id, token } = await api("POST /api/projects/:project/tokens", { params, body });
    setSecrets((earlier) => ({ ...earlier, [id]: token }));
  });
  const revoke = useChange((id: number) =>
    api("DELETE /api/projects/:project/tokens/:id", { params: { ...params, id } }),
  );

  return (
    <>
      <Card
        title="API tokens"
        note="A token has one role here, under your name or a script's. It is shown once, and ends with your role."
      >
        <form
          key={Object.keys(secrets).length}
          className="grid items-end gap-3 px-4 pt-1 pb-4 sm:grid-cols-[1fr_1fr_10rem_auto]"
          onSubmit={onSubmitted((field) =>
            create.mutate({ name: field("name"), note: field("note"), role: field("role") as Role }),
          )}
        >
          <TextField label="Acts as" name="name" required maxLength={80} defaultValue={useUser().name} />
          <TextField label="Purpose (optional)" name="note" maxLength={200} />
          <DropdownField label="Access" name="role" options={ROLE_OPTIONS} />
          <Button type="submit" busy={create.isPending}>
            Create token
          </Button>
        </form>
        <TokenTable
          tokens={tokens}
          by="user"
          extra={({ id }) => secrets[id] && <CopyField label="New token" value={secrets[id]} />}
          onRevoke={revoke.mutate}
        />
      </Card>
      <Failed error={create.error ?? revoke.error} />
    </>
  );
}
