import type { MessageStreamEvent } from "@anthropic-ai/sdk/resources/messages";
import {
  findUnsafeJson,
  isJsonObject,
  type JournalEntry,
  type JsonObject,
  parseExactly,
  problemAt,
  type ToolUse,
  type Turn,
  tryJson,
} from "@tercet/contracts";

/** Collects each call's arguments as the model wrote them, because the SDK's parser rounds long numbers. */
export class StreamedArguments {
  readonly #texts = new Map<number, string>();

  readonly add = (event: MessageStreamEvent): void => {
    if (event.type === "content_block_delta" && event.delta.type === "input_json_delta")
      this.#texts.set(event.index, (this.#texts.get(event.index) ?? "") + event.delta.partial_json);
  };

  /** The SDK's blocks with these arguments. A gateway that does not stream arguments leaves only the SDK's reading. */
  applyTo(blocks: object[]): Pick<Turn, "content" | "unusable_calls"> {
    const unusable_calls: NonNullable<Turn["unusable_calls"]> = [];
    const exact = blocks.map((block, index) => {
      if (!("input" in block)) return block;
      const input = tryJson(this.#texts.get(index) ?? "") ?? block.input;
      const unsafe = findUnsafeJson(input);
      if (unsafe)
        unusable_calls.push({ index, reason: problemAt(["arguments", ...unsafe.path], unsafe.message) });
      return { ...block, input };
    });
    // Through JSON, so that the turn in memory is the one that a resumed attempt reads back.
    const content = parseExactly<JsonObject[]>(JSON.stringify(exact));
    return unusable_calls.length > 0 ? { content, unusable_calls } : { content };
  }
}

/** A call of the model's. `problem` says why it cannot be made as it was asked for. */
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

/** The journal tells calls apart by their ids, and some gateways number each turn's calls from 0. */
export function withUniqueCallIds(turn: Turn, earlier: readonly JournalEntry[]): Turn {
  if (!turn.content.some(({ type }) => type === "tool_use")) return turn;
  const taken = new Set(
    earlier.flatMap((entry) => (entry.type === "turn" ? entry.content.map(({ id }) => id) : [])),
  );
  const content = turn.content.map((block) => {
    if (block.type !== "tool_use") return block;
    const given = String(block.id || "call");
    let id = given;
    for (let number = taken.size; taken.has(id); number++) id = `${given}_${number}`;
    taken.add(id);
    return { ...block, id };
  });
  return { ...turn, content };
}
