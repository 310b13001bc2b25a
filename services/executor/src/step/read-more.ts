import { asText, check, excerpt, Json, pointerTokensOf, valueAt } from "@tercet/base";
import {
  type ExecuteTask,
  type JournalEntry,
  type Prompt,
  READ_MORE_TOOL,
  type ToolDefinition,
  type ToolUse,
} from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { callsIn, describeCall } from "@tercet/run";
import * as z from "zod";
import type { Reply } from "../calls/replies.ts";
import { sectionValuesFor } from "../prompts/step.ts";

export const ALL_CALLS_SOURCE = "calls";
const CALL_EXCERPT_LENGTH = 300;

const PageRequest = z.object({
  source: z.string(),
  offset: z.number().default(0).describe("0 for the beginning"),
});

export const READ_MORE_DEFINITION: ToolDefinition = {
  name: READ_MORE_TOOL,
  description: `Reads one page of something that was left out. Give the source and the offset that the notice names. The source "${ALL_CALLS_SOURCE}" lists this attempt's calls, each with the source of its result.`,
  input_schema: answerSchema(PageRequest),
};

/** Returns one page of a call's result, of the list of calls, or of a value that the step was given. */
export function replyToReadMore(
  use: ToolUse,
  { task, prompt, entries }: { task: ExecuteTask; prompt: Prompt; entries: readonly JournalEntry[] },
): Reply {
  const errorReply = (text: string): Reply => ({ ok: false, text, answered_by: "service" });
  const pageRequest = check(PageRequest, use.arguments);
  if (!pageRequest.ok) return errorReply(pageRequest.problems.join("; "));
  const { source, offset } = pageRequest.value;
  const fullText = textAt(source, task, entries);
  if (fullText === undefined)
    return errorReply(`There is no source ${JSON.stringify(source)}. Use one that a notice names.`);
  if (!Number.isInteger(offset) || offset < 0 || offset > fullText.length)
    return errorReply(`The offset must be from 0 to ${fullText.length}.`);

  const { max_result_bytes: pageBytes = Buffer.byteLength(fullText) } = prompt;
  const page = fullText.slice(
    offset,
    offset +
      new TextEncoder().encodeInto(fullText.slice(offset, offset + pageBytes + 1), new Uint8Array(pageBytes))
        .read,
  );
  const end = offset + page.length;
  const note = `Characters ${offset} to ${end} of ${fullText.length}. ${end < fullText.length ? `Read on with offset ${end}.` : "This is the end."}`;
  return { ok: true, text: page, note, answered_by: "service" };
}

function textAt(source: string, task: ExecuteTask, entries: readonly JournalEntry[]): string | undefined {
  if (source.startsWith("/")) {
    const value = valueAt(Json.parse(sectionValuesFor(task)), pointerTokensOf(source));
    return value === undefined ? undefined : asText(value);
  }
  const calls = callsIn(entries).filter(({ tool }) => tool !== READ_MORE_TOOL || source !== ALL_CALLS_SOURCE);
  if (source !== ALL_CALLS_SOURCE) return calls.find(({ call_id }) => call_id === source)?.result?.text;
  return calls
    .map(
      (call) =>
        `${call.call_id} ${call.result?.ok ? "succeeded" : "failed"}: ${excerpt(describeCall(call), CALL_EXCERPT_LENGTH)}`,
    )
    .join("\n");
}
