import type {
  AnswerToServer,
  Confirmation,
  FailedTry,
  JournalEntry,
  ToolCall,
  ToolResult,
  ToolTally,
} from "@tercet/contracts";
import { sumTallies } from "./tool-tallies.ts";

export type RecordedCall = ToolCall & {
  result?: ToolResult;
  /** The tries that may have reached the tool and had their effect. */
  sent: ToolCall[];
  /** Set if the call's latest try failed. */
  failed_try?: FailedTry;
  /** The latest `confirm` read that was made after the write had been sent. */
  confirmation?: Confirmation;
  /** What people answered to the questions of the call's server, in all of its tries. */
  answers: AnswerToServer[];
};

/** Each call with its result. A call that was made again after an interruption counts once. */
export function callsIn(entries: readonly JournalEntry[]): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  for (const entry of entries) {
    if (!("call_id" in entry)) continue;
    const call = calls.get(entry.call_id);
    if (entry.type === "tool_call")
      calls.set(entry.call_id, {
        ...entry,
        sent: [...(call?.sent ?? []), entry],
        confirmation: call?.confirmation,
        answers: call?.answers ?? [],
      });
    if (!call) continue;
    if (entry.type === "tool_result") call.result = entry;
    if (entry.type === "answer_to_server" && !entry.is_reused) call.answers.push(entry);
    if (entry.type === "failed_try") call.failed_try = entry;
    if (entry.type === "confirmation" && entry.idempotency_key) call.confirmation = entry;
    if (provesTryWasNotMade(entry)) call.sent.pop();
  }
  return [...calls.values()];
}

const provesTryWasNotMade = (entry: JournalEntry) =>
  entry.type === "tool_result"
    ? entry.not_made || entry.answered_by
    : entry.type === "failed_try" && entry.failure === "not_made";

/**
 * For a reader who takes a result to belong to the call before it. Reads that ran at the same time are journaled as all
 * the calls and then all the replies, and here each such call moves down to its reply.
 */
export function withCallsBesideReplies(entries: readonly JournalEntry[]): JournalEntry[] {
  const ordered: JournalEntry[] = [];
  let waiting: ToolCall[] = [];
  for (const entry of entries) {
    const isDue = ({ call_id }: ToolCall) => !("call_id" in entry) || entry.call_id === call_id;
    ordered.push(...waiting.filter(isDue));
    waiting = waiting.filter((call) => !isDue(call));
    if (entry.type === "tool_call") waiting.push(entry);
    else ordered.push(entry);
  }
  return [...ordered, ...waiting];
}

const isAboutOtherCall = (entry: JournalEntry | undefined, { call_id }: ToolCall) =>
  entry !== undefined && "call_id" in entry && entry.call_id !== call_id;

export function tallyCalls(entries: readonly JournalEntry[]): ToolTally[] {
  const tallies = entries
    .filter(({ type }) => type !== "backoff")
    .flatMap((entry, index, kept): ToolTally[] => {
      if (entry.type !== "tool_call") return [];
      // The entries of reads that ran at the same time are mixed.
      let nextIndex = index + 1;
      while (isAboutOtherCall(kept[nextIndex], entry)) nextIndex++;
      const next = kept[nextIndex];
      const result = next?.type === "tool_result" ? next : undefined;
      // A try that never reached the tool, whose worker died or left, or that waits for a person, says nothing of
      // the tool.
      const wasLeft =
        next?.type === "claim" || next?.type === "handed_back" || next?.type === "server_questions";
      if (wasLeft || result?.answered_by || (next?.type === "failed_try" && next.failure === "not_made"))
        return [];
      return [
        { tool: entry.tool, calls: 1, failures: Number(!result?.ok), time_ms: result?.duration_ms ?? 0 },
      ];
    });
  return sumTallies(tallies);
}

/**
 * Whether the call changes something outside Tercet. A change to the workspace does not, since it is dropped if its
 * attempt is not accepted.
 */
export const hasLastingEffect = ({ effect }: Pick<ToolCall, "effect">) =>
  effect === "write" || effect === "idempotent";

const FROM_THE_RECORD =
  "[Answered from the record: this exact call succeeded earlier, and was not made again.]";

/** A result as models and people are shown it. */
export function resultText(result: ToolResult): string {
  return [...notesOnResult(result), result.text].join("\n");
}

export function notesOnResult({ answered_by, note }: ToolResult): string[] {
  return [...(answered_by === "record" ? [FROM_THE_RECORD] : []), ...(note ? [`[${note}]`] : [])];
}
