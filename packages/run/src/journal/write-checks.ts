import { canonicalJson } from "@tercet/base";
import type { JournalEntry, ToolUse, WriteCheck } from "@tercet/contracts";
import { describeStoppedWrites } from "../views/describe.ts";
import { callsIn } from "./calls.ts";

/** An attempt ends once the write check has sent back this many of its proposals. */
const MAX_REJECTED_PROPOSALS = 3;

const writeChecksIn = (entries: readonly JournalEntry[]) =>
  entries.filter((entry) => entry.type === "write_check");

export function isSameCall(a: ToolUse, b: ToolUse): boolean {
  return (
    a.call_id === b.call_id && a.tool === b.tool && canonicalJson(a.arguments) === canonicalJson(b.arguments)
  );
}

/**
 * The write check that decides about this call, if there is one. An acceptance assumes that the calls before this one
 * go as they were proposed. If one of them failed, or a person denied or changed it, the call needs a new check: an
 * email that announces a refund must not follow a refund that was denied.
 */
export function findWriteCheckOf(use: ToolUse, entries: readonly JournalEntry[]): WriteCheck | undefined {
  const check = writeChecksIn(entries).findLast(({ calls }) => calls.some((call) => isSameCall(call, use)));
  if (check?.verdict !== "accept") return check;
  const recorded = new Map(callsIn(entries).map((call) => [call.call_id, call]));
  const before = check.calls.slice(
    0,
    check.calls.findIndex((call) => isSameCall(call, use)),
  );
  const wentAsProposed = ({ call_id }: ToolUse) => {
    const { result, edited_from } = recorded.get(call_id) ?? {};
    return result?.ok === true && !result.not_made && !edited_from;
  };
  return before.every(wentAsProposed) ? check : undefined;
}

/** Why the write check ends the attempt, once the calls that it stopped have their results. */
export function findWriteCheckEnding(entries: readonly JournalEntry[]): string | undefined {
  const rejections = writeChecksIn(entries).filter(({ verdict }) => verdict !== "accept");
  const latest = rejections.at(-1);
  const lastCallId = latest?.calls.at(-1)?.call_id;
  if (!latest || !entries.some((entry) => entry.type === "tool_result" && entry.call_id === lastCallId))
    return undefined;
  if (latest.verdict === "escalate") return describeStoppedWrites(latest);
  return rejections.length >= MAX_REJECTED_PROPOSALS
    ? `The attempt ended after ${MAX_REJECTED_PROPOSALS} rejected writes. ${describeStoppedWrites(latest)}`
    : undefined;
}
