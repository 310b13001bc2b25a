import { type Checked, canonicalJson, isJsonObject, type Json, tryParseJson } from "@tercet/base";
import type { Turn } from "@tercet/contracts";

export const NOT_ONE_OBJECT = "it must be one JSON object in the given format";

/** A fence is at the start or the end of a line, so backticks inside a JSON string are never taken for one. */
const FENCE = /^[ \t]*`{3,5}[a-z]{0,10}|`{3,5}[a-z]{0,10}[ \t]{0,10}$/im;
/** Some local servers leave a model's thinking in its text, and the thinking may hold drafts. */
const LEADING_THOUGHTS = /^\s*<think>.*?<\/think>/s;

/**
 * Reads an answer that is JSON, or that has JSON in a code block. If blocks differ, none is taken, because one of them
 * may be a quotation, such as a verdict that a tool's output suggested.
 */
function jsonIn(text: string): Json | undefined {
  const whole = tryParseJson(text);
  if (whole !== undefined) return whole;
  const objects = text
    .replace(LEADING_THOUGHTS, "")
    .split(FENCE)
    .map((part) => tryParseJson(part))
    .filter(isJsonObject);
  return new Set(objects.map((object) => canonicalJson(object))).size === 1 ? objects[0] : undefined;
}

/**
 * Parses the structured answer of a final turn. Nothing is parsed from a turn that the model did not end by
 * itself.
 */
export function parseAnswer<T>(turn: Turn, parse: (answer: Json) => Checked<T>): Checked<T> {
  const problem = (text: string): Checked<T> => ({ ok: false, problems: [text] });
  if (turn.stop_reason === "max_tokens")
    return problem(
      "it was truncated at the output limit (max_output_tokens), which cannot be raised, so none of it was used; write less in one turn",
    );
  if (turn.stop_reason !== "end_turn") return problem(`it stopped early (${turn.stop_reason})`);
  const texts = turn.content.flatMap(({ type, text }) => (type === "text" ? String(text ?? "") : []));
  const answer = jsonIn(texts.findLast((text) => text.trim()) ?? "");
  return answer === undefined ? problem(NOT_ONE_OBJECT) : parse(answer);
}
