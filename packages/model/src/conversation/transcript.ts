import type { ContentBlockParam, ImageBlockParam, MessageParam } from "@anthropic-ai/sdk/resources/messages";
import type { JsonObject } from "@tercet/base";
import {
  type Image,
  type JournalEntry,
  type Prompt,
  READ_MORE_TOOL,
  type ToolResult,
  type Turn,
} from "@tercet/contracts";
import { notesOnResult } from "@tercet/run";
import { splitAroundOmission } from "../prompts/shorten.ts";

const DUPLICATE_NOTICE = "[Left out: a later call gave exactly the same result.]";

/**
 * Returns the latest summary, and the live entries, which are the entries that the summary does not replace.
 */
export function liveEntries(entries: readonly JournalEntry[]) {
  const summary = entries
    .filter((entry) => entry.type === "compaction")
    .findLast((compaction) => compaction.summary)?.summary;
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
  // A compaction drops images, except those of the last turn, which the model has not seen yet. After the API
  // has refused a request, those images go too, because they may be the cause.
  const imagesFrom = compactions.at(-1)?.forced
    ? compactedAt
    : live.findLastIndex((entry, index) => entry.type === "turn" && index < compactedAt);

  // What a person has said is never left to a summary.
  const earlierMessages = entries.flatMap((entry) =>
    entry.type === "messages" && !live.includes(entry) ? [entry.text] : [],
  );
  const opening = [
    ...(prompt.preamble ? [textBlock(prompt.preamble)] : []),
    textBlock(prompt.text),
    ...(prompt.images ?? []).flatMap((image) => [textBlock(`${image.label}:`), imageBlock(image)]),
    ...[...(summary ? [summary.text] : []), ...earlierMessages].map(textBlock),
  ];
  const messages: Message[] = [{ role: "user", content: opening }];
  const addAsUser = (block: ContentBlockParam) => {
    const last = messages.at(-1);
    // All the results of a turn must be in one message. The model's turns are never merged, because their
    // thinking blocks were signed separately.
    if (last?.role === "user") last.content.push(block);
    else messages.push({ role: "user", content: [block] });
  };
  for (const [index, entry] of live.entries()) {
    if (entry.type === "correction" || entry.type === "warning" || entry.type === "messages")
      addAsUser(textBlock(entry.text));
    if (entry.type === "tool_result") {
      const result = duplicates.has(entry.call_id) ? { ...entry, text: DUPLICATE_NOTICE, images: [] } : entry;
      const maxBytes = Math.min(
        prompt.max_result_bytes ?? Infinity,
        excerptBytes.get(entry.call_id) ?? Infinity,
      );
      addAsUser(cachedResultBlock(result, { maxBytes, withImages: index >= imagesFrom }));
    }
    if (entry.type === "turn") {
      // A thinking block's signature covers everything before the block, so blocks from before a compaction
      // are no longer valid.
      const content = resendableBlocksOf(entry).filter(
        ({ type }) => index > compactedAt || !type.includes("thinking"),
      );
      if (content.length > 0) messages.push({ role: "assistant", content });
    }
  }
  return messages.map((message, index) => withResultsInOrder(message, messages[index - 1]));
}

/**
 * A read that had to wait is journaled after the reads that ran beside it. Some models' chat templates drop the ids, and
 * match results to calls by their order.
 */
function withResultsInOrder(message: Message, turn: Message | undefined): Message {
  const blocks: ContentBlockParam[] = message.content;
  if (!turn || blocks[1]?.type !== "tool_result") return message;
  const turnBlocks: ContentBlockParam[] = turn.content;
  const placeOf = (block: ContentBlockParam) =>
    block.type === "tool_result"
      ? turnBlocks.findIndex((use) => use.type === "tool_use" && use.id === block.tool_use_id)
      : turnBlocks.length;
  return { role: "user", content: blocks.toSorted((a, b) => placeOf(a) - placeOf(b)) };
}

// The API refuses half of a surrogate pair, which a tool can leave when it truncates text.
const textBlock = (text: string) => ({ type: "text", text: text.toWellFormed() }) as const;

const imageBlock = ({ media_type, data }: Image): ImageBlockParam => ({
  type: "image",
  source: { type: "base64", media_type, data },
});

interface ResultOptions {
  maxBytes: number;
  withImages: boolean;
}

// Every turn sends every result again, and only a compaction changes how a result is shown, so the blocks are
// cached.
const resultBlockCache = new WeakMap<ToolResult, ResultOptions & { block: ContentBlockParam }>();

function cachedResultBlock(result: ToolResult, options: ResultOptions): ContentBlockParam {
  const cached = resultBlockCache.get(result);
  if (cached?.maxBytes === options.maxBytes && cached.withImages === options.withImages) return cached.block;
  const block = resultBlock(result, options);
  resultBlockCache.set(result, { ...options, block });
  return block;
}

/**
 * A tool's text is put between tags that the text cannot close. The model is told that only text outside the
 * tags is from the system.
 */
function resultBlock(result: ToolResult, { maxBytes, withImages }: ResultOptions): ContentBlockParam {
  const { call_id, ok, text, answered_by, images = [] } = result;
  const readMoreHint = (offset: number) =>
    ` To read on: ${READ_MORE_TOOL} with source "${call_id}" and offset ${offset}.`;
  const isFromSystem = answered_by === "person" || answered_by === "critic";
  const quoted = (data: string) => {
    const escaped = data.replace(/<(?=\s*\/?\s*tool_output)/gi, "&lt;");
    return isFromSystem ? escaped : `<tool_output>\n${escaped}\n</tool_output>`;
  };
  const parts = splitAroundOmission(text, maxBytes, readMoreHint);
  const body = parts ? [quoted(parts.head), parts.notice, quoted(parts.tail)] : [quoted(text)];
  if (!withImages && images.length > 0) body.push("[Left out: the images of this result.]");
  const textPart = textBlock([...notesOnResult(result), ...body].join("\n"));
  const imageBlocks = (withImages ? images : []).map(imageBlock);
  return {
    type: "tool_result",
    tool_use_id: call_id,
    content: imageBlocks.length > 0 ? [textPart, ...imageBlocks] : textPart.text,
    is_error: !ok,
  };
}

/** A turn that was cut off or discarded stays in the journal, but is not sent to the model again. */
function resendableBlocksOf({ stop_reason, content }: Turn): ContentBlockParam[] {
  const blocks = content.filter((block) => block.type !== "text" || String(block.text).trim() !== "");
  const has = (type: string) => blocks.some((block) => block.type === type);
  const isComplete =
    stop_reason === "tool_use"
      ? has("tool_use")
      : !has("tool_use") && (stop_reason === "pause_turn" || (stop_reason === "end_turn" && has("text")));
  return isComplete ? blocks.filter(isBlock) : [];
}

function isBlock(block: JsonObject): block is JsonObject & ContentBlockParam {
  return typeof block.type === "string";
}
