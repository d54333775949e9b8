import type { Role } from "../../../shared/api/endpoint.ts";

export interface Caller {
  id: number;
  name: string;
  admin: boolean;
  /** A crowd worker, who has a session and no account. */
  worker: boolean;
  /** Set for an API token, which is limited to this project and role whatever its user may do. */
  scope: { tokenId: number; projectId: number; role: Role } | null;
}

/** An admin's API token has only its own role. */
export const isAdmin = ({ admin, scope }: Caller): boolean => admin && scope === null;

export const SESSION_SECONDS = 30 * 24 * 60 * 60;
