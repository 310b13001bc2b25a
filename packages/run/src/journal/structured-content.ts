import type { Json } from "@tercet/base";
import type { ToolResult } from "@tercet/contracts";

// A result's structured content is added to its text before the result is journaled. So the models, people,
// excerpts and traces all get both parts from the one field.

const SEPARATOR = "\n[structured content]\n";

export const withStructuredContent = (text: string, json: string) => (text ? text + SEPARATOR + json : json);

/** The parts of a result that a criterion tests. They are apart again, so that a pattern can match all of the text. */
export function testableValuesOf({ text, structured }: Pick<ToolResult, "text" | "structured">): Json[] {
  if (structured === undefined) return [text];
  const end = text.lastIndexOf(SEPARATOR);
  const isAdded = end >= 0 && !text.includes("\n", end + SEPARATOR.length);
  return [isAdded ? text.slice(0, end) : text, structured];
}
