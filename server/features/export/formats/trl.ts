// What TRL's preference formats share. They are described in its page "Dataset formats and types".
import { isChat, type StoredContent } from "../../../../shared/content.ts";
import type { LeftOutReason } from "../../../../shared/export-formats.ts";
import type { Columns, ColumnType, Row } from "../../../formats/writers/table.ts";
import { type Export, fromGold, type GoldView, type Source, splitColumn, versionOf } from "../format.ts";
import { BOTH_BAD_COLUMN, bothBadShare } from "../pair-view.ts";
import { hasAgentParts } from "./agent-parts.ts";
import {
  asChats,
  contentsOf,
  countLosses,
  definesTools,
  type Exchange,
  exchangeOf,
  mapExchange,
  obstacleIn,
  toolsIn,
} from "./exchange.ts";
import { inTrlForm, obstacleInJson } from "./trl-messages.ts";

export const ASKED: ColumnType = { content: "prompt", role: "user" };
export const ANSWERED: ColumnType = { content: "response", role: "assistant" };
/** A format without this column holds no reasoning or tool calls either. TRL takes it as a list or as JSON text. */
export const TOOLS: Columns = { tools: { variant: "nested or text", isOptional: true } };

type RowsOf = (exchange: Exchange, pair: GoldView) => Row[] | LeftOutReason;
type ObstacleIn = (exchange: Exchange, pair: GoldView) => LeftOutReason | null;

/** Most chat templates do not know OpenAI's newer name for the role. */
const withSystemRole = (content: StoredContent): StoredContent =>
  isChat(content) ? content.map((each) => (each.role === "developer" ? { ...each, role: "system" } : each)) : content;

/** Gold with its messages in TRL's form. */
export function inTrlRows(source: Source, columns: Columns, obstacleTo: ObstacleIn, rowsOf: RowsOf): Export {
  return fromGold(source, { ...columns, ...BOTH_BAD_COLUMN }, (pair, leaveOut) => {
    const given = versionOf(source) < 2 ? exchangeOf(pair) : mapExchange(exchangeOf(pair), withSystemRole);
    const tools = toolsIn(pair.prompt);
    const isAgents = tools !== null || contentsOf(given).some(hasAgentParts);
    const obstacle = obstacleTo(given, pair);
    if (obstacle) return obstacle;
    if (isAgents && !("tools" in columns)) return "agent_parts";
    if (isAgents && contentsOf(given).some(definesTools)) return "response_tools";
    if (tools?.some(({ text }) => obstacleInJson(text))) return "unloadable_json";

    const exchange = isAgents ? inTrlForm(asChats(given)) : given;
    const rows = typeof exchange === "string" ? exchange : rowsOf(exchange, pair);
    if (typeof rows === "string") return rows;
    countLosses(pair, leaveOut);
    const { id: pair_id, decided_by, split } = pair;
    return rows.map((row) => ({ ...row, tools, pair_id, decided_by, split, both_bad_share: bothBadShare(pair) }));
  });
}

/** Gold that a TRL trainer can take. The trainers ignore the columns that tell where a row came from. */
export const forTrainer = (source: Source, columns: Columns, rowsOf: RowsOf): Export =>
  inTrlRows(
    source,
    { ...columns, pair_id: "text", decided_by: "text", ...splitColumn(source) },
    (exchange, pair) => obstacleIn(exchange, pair, "images" in columns),
    rowsOf,
  );
