import type { MessageStreamEvent } from "@anthropic-ai/sdk/resources/messages";
import {
  findUnsafeJson,
  isJsonObject,
  type JsonObject,
  parseExactly,
  problemAt,
  tryParseJson,
} from "@tercet/base";
import type { JournalEntry, ToolUse, Turn } from "@tercet/contracts";

/** Collects each call's arguments as the model wrote them, because the SDK's parser rounds long numbers. */
export class StreamedArguments {
  readonly #texts = new Map<number, string>();

  readonly recordEvent = (event: MessageStreamEvent): void => {
    if (event.type === "content_block_delta" && event.delta.type === "input_json_delta")
      this.#texts.set(event.index, (this.#texts.get(event.index) ?? "") + event.delta.partial_json);
  };

  /**
   * Puts the collected arguments into the SDK's blocks. If a gateway does not stream arguments, the SDK's
   * parsed arguments are kept.
   */
  applyTo(blocks: object[]): Pick<Turn, "content" | "unusable_calls"> {
    const unusable_calls: NonNullable<Turn["unusable_calls"]> = [];
    const exactBlocks = blocks.map((block, index) => {
      if (!("input" in block)) return block;
      const text = this.#texts.get(index)?.trim();
      const input = text ? tryParseJson(text) : (block.input ?? null);
      // The SDK keeps as much of broken JSON as it can read, and a call with only some of its arguments may do harm.
      if (input !== null && !isJsonObject(input))
        unusable_calls.push({ index, reason: "the arguments must be one whole JSON object" });
      if (!isJsonObject(input)) return { ...block, input: {} };
      const unsafe = findUnsafeJson(input);
      if (unsafe)
        unusable_calls.push({ index, reason: problemAt(["arguments", ...unsafe.path], unsafe.message) });
      return { ...block, input };
    });
    // The turn goes through JSON, so that the turn in memory equals the turn that a resumed attempt reads
    // back.
    const content = parseExactly<JsonObject[]>(JSON.stringify(exactBlocks));
    return unusable_calls.length > 0 ? { content, unusable_calls } : { content };
  }
}

/** A call that the model asked for. `problem` is set if the call cannot be made as asked, and says why. */
export type AskedCall = ToolUse & { problem?: string };

export function toolUsesOf(turn: Turn | undefined): AskedCall[] {
  if (turn?.stop_reason !== "tool_use") return [];
  return turn.content.flatMap(({ type, id, name, input }, index) => {
    if (type !== "tool_use") return [];
    const problem = turn.unusable_calls?.find((call) => call.index === index)?.reason;
    return [
      { call_id: String(id), tool: String(name), arguments: isJsonObject(input) ? input : {}, problem },
    ];
  });
}

/**
 * Renames any call whose id is already used. The journal tells calls apart by their ids, and some gateways
 * number each turn's calls from 0.
 */
export function withUniqueCallIds(turn: Turn, earlier: readonly JournalEntry[]): Turn {
  if (!turn.content.some(({ type }) => type === "tool_use")) return turn;
  const usedIds = new Set(
    earlier.flatMap((entry) => (entry.type === "turn" ? entry.content.map(({ id }) => id) : [])),
  );
  const content = turn.content.map((block) => {
    if (block.type !== "tool_use") return block;
    const originalId = String(block.id || "call");
    let id = originalId;
    for (let number = usedIds.size; usedIds.has(id); number++) id = `${originalId}_${number}`;
    usedIds.add(id);
    return { ...block, id };
  });
  return { ...turn, content };
}
