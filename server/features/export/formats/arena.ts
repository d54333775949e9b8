// The columns of Chatbot Arena's and MT-Bench's published votes, in which `judge` is a person.
import { winnerOf } from "../../../../shared/scales.ts";
import { isPlanned } from "../../../core/answers/labels.ts";
import type { Columns } from "../../../formats/writers/table.ts";
import { type Format, fromPairs, splitColumn, versionOf } from "../format.ts";
import { ANSWERED } from "./trl.ts";
import { asChat, type Chat, joined } from "./turns.ts";

const COLUMNS: Columns = {
  question_id: "text",
  model_a: "text",
  model_b: "text",
  winner: "text",
  judge: "text",
  conversation_a: ANSWERED,
  conversation_b: ANSWERED,
  turn: "integer",
  tstamp: "number",
  pair_id: "text",
  category: "text",
  selection_probability: "number",
};
const WINNERS = { a: "model_a", b: "model_b", tie: "tie" };

/** All that an agent says and does between two of the user's messages is one turn. */
function turnsIn(chat: Chat, version: number): number {
  const roles = chat.map(({ role }) => role).filter((role) => role === "user" || role === "assistant");
  return roles.filter((role, place) => role === "assistant" && (version < 2 || roles[place - 1] !== role)).length;
}

export const arena: Format = (source) =>
  fromPairs(source, "labelled", { ...COLUMNS, ...splitColumn(source) }, (pair, leaveOut) => {
    if (pair.labels.length === 0) return "no_labels";
    if (pair.stage === "discarded") return "discarded";
    if (pair.reported) return "reported";
    if (pair.model_a === null || pair.model_b === null) return "unnamed_model";
    const asked = pair.prompt.length > 0 ? asChat(joined(pair.prompt), "user") : [];
    const conversation_a = [...asked, ...asChat(joined(pair.response_a), "assistant")];
    const conversation_b = [...asked, ...asChat(joined(pair.response_b), "assistant")];
    const turn = Math.max(...[conversation_a, conversation_b].map((chat) => turnsIn(chat, versionOf(source))));
    const battle = { ...pair, question_id: pair.prompt_id, pair_id: pair.id, conversation_a, conversation_b, turn };

    const votes = pair.labels.filter(isPlanned);
    leaveOut("follow_up", pair.labels.length - votes.length);
    return votes.map(({ rating, annotator, created_at, both_bad }) => ({
      ...battle,
      winner: both_bad && winnerOf(rating) === "tie" ? "tie (bothbad)" : WINNERS[winnerOf(rating)],
      judge: annotator,
      tstamp: created_at && Date.parse(created_at) / 1000,
    }));
  });
