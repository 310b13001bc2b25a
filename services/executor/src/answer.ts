import { type Checked, check, findUnsafeJson, hasParts, type Json, tryJson } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";
import type { Ending } from "./context.ts";

const Answer = z.object({
  output: z.string(),
  tool_calls_made: z.array(z.string()),
  files_changed: z.array(z.string()),
  error: z.string(),
  status: z.enum(["completed", "partial", "failed"]),
});

export const ANSWER_SCHEMA = answerSchema(Answer);

export function readEnding(answer: Json): Checked<Ending> {
  const checked = check(Answer, answer);
  if (!checked.ok) return checked;
  const { status, output, error, ...claims } = checked.value;
  return { ok: true, value: { status, output: parseOutput(output), error: error || undefined, claims } };
}

/** JSON becomes a value, but a lone `1.10` or twenty-digit id is more likely meant as text. */
function parseOutput(text: string): Json {
  const value = tryJson(text);
  if (value === undefined || value === null || typeof value === "string" || findUnsafeJson(value))
    return text;
  return hasParts(value) || String(Number(value)) === text.trim() || typeof value === "boolean"
    ? value
    : text;
}
