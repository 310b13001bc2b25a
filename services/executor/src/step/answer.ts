import { type Checked, check, findUnsafeJson, isListOrObject, type Json, tryParseJson } from "@tercet/base";
import { CALL_FOUND_TOOL, type Criterion } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { findValueMismatch } from "@tercet/run";
import * as z from "zod";
import type { StepEnding } from "../context.ts";

const Answer = z.object({
  output: z.string(),
  tool_calls_made: z.array(z.string()),
  files_changed: z.array(z.string()),
  error: z.string(),
  status: z.enum(["completed", "partial", "failed"]),
});

export const ANSWER_SCHEMA = answerSchema(Answer);

export function parseStepAnswer(answer: Json, criteria: Criterion[] = []): Checked<StepEnding> {
  const parsed = check(Answer, answer);
  if (!parsed.ok) return parsed;
  const { status, output, error, tool_calls_made, files_changed } = parsed.value;
  // The journal has such a call under the name of the tool that it reached.
  const claims = {
    tool_calls_made: tool_calls_made.filter((name) => name !== CALL_FOUND_TOOL),
    files_changed,
  };
  return {
    ok: true,
    value: { status, output: outputFor(output, criteria), error: error || undefined, claims },
  };
}

/** An order number is text if the step's schema asks for text. */
function outputFor(text: string, criteria: Criterion[]): Json {
  const value = parseOutput(text);
  const fits = (output: Json) =>
    criteria.every((criterion) => criterion.type !== "json_schema" || !findValueMismatch(criterion, output));
  return value === text || isListOrObject(value) || fits(value) || !fits(text) ? value : text;
}

/**
 * An output that is JSON becomes a value. A lone `1.10` or a twenty-digit id stays text, because a number
 * would not keep its digits.
 */
function parseOutput(text: string): Json {
  const value = tryParseJson(text);
  if (value === undefined || value === null || typeof value === "string" || findUnsafeJson(value))
    return text;
  return isListOrObject(value) || String(Number(value)) === text.trim() || typeof value === "boolean"
    ? value
    : text;
}
