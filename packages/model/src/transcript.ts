import type { ContentBlockParam, ImageBlockParam, MessageParam } from "@anthropic-ai/sdk/resources/messages";
import {
  type JournalEntry,
  type JsonObject,
  notesOn,
  type Prompt,
  READ_MORE,
  type ToolResult,
  type Turn,
} from "@tercet/contracts";
import { split } from "./fitting.ts";

const DUPLICATE = "[Left out: a later call gave exactly the same result.]";

/** The latest summary, and the entries that it does not stand in for. */
export function liveEntries(entries: readonly JournalEntry[]) {
  const summary = entries
    .filter((entry) => entry.type === "compaction")
    .findLast((pass) => pass.summary)?.summary;
  let turns = 0;
  const live = entries.filter((entry) => (entry.type === "turn" ? ++turns : turns) > (summary?.turns ?? 0));
  return { summary, live };
}

type Message = MessageParam & { content: ContentBlockParam[] };

export function messagesFrom(prompt: Prompt, entries: readonly JournalEntry[]): Message[] {
  const { summary, live } = liveEntries(entries);
  const compactions = live.filter((entry) => entry.type === "compaction");
  const duplicates = new Set(compactions.flatMap((compaction) => compaction.duplicates));
  const excerptBytes = new Map(
    compactions.flatMap(
      ({ excerpts }) => excerpts?.calls.map((call) => [call, excerpts.bytes] as const) ?? [],
    ),
  );
  const compactedAt = live.findLastIndex((entry) => entry.type === "compaction");
  // The images of the last turn before a compaction have not been seen yet. After a refusal they may be its cause.
  const imagesFrom = compactions.at(-1)?.forced
    ? compactedAt
    : live.findLastIndex((entry, index) => entry.type === "turn" && index < compactedAt);

  const opening = [prompt.text, ...(summary ? [summary.text] : [])].map(textBlock);
  const messages: Message[] = [{ role: "user", content: opening }];
  const addAsUser = (block: ContentBlockParam) => {
    const last = messages.at(-1);
    // A turn's results must share one message. Turns stay apart, as their thinking blocks were signed.
    if (last?.role === "user") last.content.push(block);
    else messages.push({ role: "user", content: [block] });
  };
  for (const [index, entry] of live.entries()) {
    if (entry.type === "correction" || entry.type === "warning") addAsUser(textBlock(entry.text));
    if (entry.type === "tool_result") {
      const shown = duplicates.has(entry.call_id) ? { ...entry, text: DUPLICATE, images: [] } : entry;
      const maxBytes = Math.min(
        prompt.max_result_bytes ?? Infinity,
        excerptBytes.get(entry.call_id) ?? Infinity,
      );
      addAsUser(shownAs(shown, { maxBytes, withImages: index >= imagesFrom }));
    }
    if (entry.type === "turn") {
      // A thinking block is bound to all that came before it, and a compaction has changed that.
      const content = replayable(entry).filter(
        ({ type }) => index > compactedAt || !type.includes("thinking"),
      );
      if (content.length > 0) messages.push({ role: "assistant", content });
    }
  }
  return messages;
}

// The API refuses half a surrogate pair, which a tool leaves when it cuts text.
const textBlock = (text: string) => ({ type: "text", text: text.toWellFormed() }) as const;

interface Showing {
  maxBytes: number;
  withImages: boolean;
}

// Every turn sends every result again, and only a compaction changes how one is shown.
const shownBefore = new WeakMap<ToolResult, Showing & { block: ContentBlockParam }>();

function shownAs(result: ToolResult, showing: Showing): ContentBlockParam {
  const known = shownBefore.get(result);
  if (known?.maxBytes === showing.maxBytes && known.withImages === showing.withImages) return known.block;
  const block = resultBlock(result, showing);
  shownBefore.set(result, { ...showing, block });
  return block;
}

/** What a tool said stands between tags that it cannot close. What stands outside them is the system's word. */
function resultBlock(result: ToolResult, { maxBytes, withImages }: Showing): ContentBlockParam {
  const { call_id, ok, text, answered_by, images = [] } = result;
  const remedy = (offset: number) =>
    ` To read on: ${READ_MORE} with source "${call_id}" and offset ${offset}.`;
  const isOurs = answered_by === "person";
  const quoted = (data: string) => {
    const inert = data.replace(/<(?=\s*\/?\s*tool_output)/gi, "&lt;");
    return isOurs ? inert : `<tool_output>\n${inert}\n</tool_output>`;
  };
  const parts = split(text, maxBytes, remedy);
  const body = parts ? [quoted(parts.head), parts.notice, quoted(parts.tail)] : [quoted(text)];
  if (!withImages && images.length > 0) body.push("[Left out: the images of this result.]");
  const whole = textBlock([...notesOn(result), ...body].join("\n"));
  const pictures = (withImages ? images : []).map(
    (image): ImageBlockParam => ({ type: "image", source: { type: "base64", ...image } }),
  );
  return {
    type: "tool_result",
    tool_use_id: call_id,
    content: pictures.length > 0 ? [whole, ...pictures] : whole.text,
    is_error: !ok,
  };
}

/** A turn that was cut off or discarded stays in the journal, and out of the conversation. */
function replayable({ stop_reason, content }: Turn): ContentBlockParam[] {
  const blocks = content.filter((block) => block.type !== "text" || String(block.text).trim() !== "");
  const has = (type: string) => blocks.some((block) => block.type === type);
  const whole =
    stop_reason === "tool_use"
      ? has("tool_use")
      : !has("tool_use") && (stop_reason === "pause_turn" || (stop_reason === "end_turn" && has("text")));
  return whole ? blocks.filter(isBlock) : [];
}

function isBlock(block: JsonObject): block is JsonObject & ContentBlockParam {
  return typeof block.type === "string";
}
