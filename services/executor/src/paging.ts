import {
  asText,
  callsIn,
  check,
  describeCall,
  type ExecuteTask,
  excerpt,
  type JournalEntry,
  Json,
  type Prompt,
  READ_MORE,
  type ToolDefinition,
  type ToolUse,
  tokensOf,
  valueAt,
} from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";
import type { Reply } from "./calls/replies.ts";
import { givenTo } from "./prompt.ts";

export const ALL_CALLS = "calls";
const CALL_EXCERPT = 300;

const Page = z.object({ source: z.string(), offset: z.number().default(0).describe("0 for the beginning") });

export const PAGING_TOOL: ToolDefinition = {
  name: READ_MORE,
  description: `Reads one page of something that was left out. Give the source and the offset that the notice names. The source "${ALL_CALLS}" lists this attempt's calls, each with the source of its result.`,
  input_schema: answerSchema(Page),
};

/** One page of a call's result, of the list of calls, or of something that the step was given. */
export function readMore(
  use: ToolUse,
  { task, prompt, entries }: { task: ExecuteTask; prompt: Prompt; entries: readonly JournalEntry[] },
): Reply {
  const refuse = (text: string): Reply => ({ ok: false, text, answered_by: "service" });
  const asked = check(Page, use.arguments);
  if (!asked.ok) return refuse(asked.problems.join("; "));
  const { source, offset } = asked.value;
  const whole = textAt(source, task, entries);
  if (whole === undefined)
    return refuse(`There is no source ${JSON.stringify(source)}. Use one that a notice names.`);
  if (!Number.isInteger(offset) || offset < 0 || offset > whole.length)
    return refuse(`The offset must be from 0 to ${whole.length}.`);

  const { max_result_bytes: pageBytes = Buffer.byteLength(whole) } = prompt;
  const page = whole.slice(
    offset,
    offset +
      new TextEncoder().encodeInto(whole.slice(offset, offset + pageBytes + 1), new Uint8Array(pageBytes))
        .read,
  );
  const end = offset + page.length;
  const note = `Characters ${offset} to ${end} of ${whole.length}. ${end < whole.length ? `Read on with offset ${end}.` : "This is the end."}`;
  return { ok: true, text: page, note, answered_by: "service" };
}

function textAt(source: string, task: ExecuteTask, entries: readonly JournalEntry[]): string | undefined {
  if (source.startsWith("/")) {
    const value = valueAt(Json.parse(givenTo(task)), tokensOf(source));
    return value === undefined ? undefined : asText(value);
  }
  const calls = callsIn(entries).filter(({ tool }) => tool !== READ_MORE || source !== ALL_CALLS);
  if (source !== ALL_CALLS) return calls.find(({ call_id }) => call_id === source)?.result?.text;
  return calls
    .map(
      (call) =>
        `${call.call_id} ${call.result?.ok ? "succeeded" : "failed"}: ${excerpt(describeCall(call), CALL_EXCERPT)}`,
    )
    .join("\n");
}
