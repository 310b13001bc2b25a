import { countWithNoun, InputError } from "@tercet/base";
import {
  type JournalEntry,
  normalizeWorkspacePath,
  READ_MORE_TOOL,
  WORKSPACE_SERVER,
} from "@tercet/contracts";
import { shortenText } from "@tercet/model";
import { callsIn, type RecordedCall } from "@tercet/run";
import type { FileToolContext } from "./file-tool.ts";
import { linesOf } from "./line-endings.ts";
import { redactKeepingLines, withoutLineNumber } from "./line-numbers.ts";
import { VERBATIM_ADVICE } from "./written-back.ts";

const comparableLinesOf = (text: string) => linesOf(text).map((line) => withoutLineNumber(line).trim());

/**
 * Throws if the model has read only a part of a file, and its new text for the whole file lacks lines that it was never
 * shown. A model that has not read the file at all cannot be mistaking a part for the whole.
 */
export function refuseDroppingUnreadLines(
  { path, oldText, newText }: { path: string; oldText: string; newText: string },
  { journalEntries, redactor }: FileToolContext,
): void {
  const calls = callsIn(journalEntries).filter(({ result }) => result?.ok);
  const callsOnFile = calls.filter(
    (call) => normalizeWorkspacePath(String(call.arguments.path)) === normalizeWorkspacePath(path),
  );
  const reads = callsOnFile.filter(({ tool }) => tool === `${WORKSPACE_SERVER}__read`);
  if (reads.length === 0 || callsOnFile.some(({ tool }) => tool === `${WORKSPACE_SERVER}__write`)) return;

  const shownLines = new Set(
    calls.flatMap((call) => comparableLinesOf(textShownOf(call, calls, journalEntries))),
  );
  const wasShownWhole = ({ arguments: { first_line = 1, lines }, result }: RecordedCall) => {
    const readLines = comparableLinesOf(result?.text ?? "");
    const reachedTheEnd = typeof lines !== "number" || readLines.length < lines;
    return first_line === 1 && reachedTheEnd && readLines.every((line) => shownLines.has(line));
  };
  if (reads.some(wasShownWhole)) return;

  const keptLines = new Set(comparableLinesOf(newText));
  const lostLineNumbers = comparableLinesOf(redactKeepingLines(oldText, redactor)).flatMap((line, index) =>
    line === "" || shownLines.has(line) || keptLines.has(line) ? [] : [index + 1],
  );
  if (lostLineNumbers.length > 0)
    throw new InputError(
      `Nothing was written. You have read only a part of this file, and the write would delete ${countWithNoun(lostLineNumbers.length, "line")} that you have not seen, from line ${lostLineNumbers[0]} to line ${lostLineNumbers.at(-1)}. Change a part with workspace__edit, or read those lines first. ${VERBATIM_ADVICE}`,
    );
}

function textShownOf(call: RecordedCall, calls: RecordedCall[], entries: readonly JournalEntry[]): string {
  const text = call.result?.text ?? "";
  if (call.tool !== READ_MORE_TOOL)
    return shortenText(text, entries.find((entry) => entry.type === "prompt")?.max_result_bytes ?? Infinity);
  // A page may begin and end in the middle of a line, so it is widened to whole lines.
  const whole = calls.find(({ call_id }) => call_id === call.arguments.source)?.result?.text ?? "";
  const offset = Number(call.arguments.offset ?? 0);
  return whole.slice(
    whole.lastIndexOf("\n", offset) + 1,
    whole.indexOf("\n", offset + text.length) + 1 || undefined,
  );
}
