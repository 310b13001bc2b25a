import { findUnsafeJson, type Json, pointerTokensOf, tryParseJson, valueAt } from "@tercet/base";
import { type Run, type StepState, stepOf } from "@tercet/run";

export function outputOf({ progress }: StepState): Json | undefined {
  return progress.status === "accepted" ? progress.output : undefined;
}

/** What one of a step's pointers reaches. */
export function resolvePointer(run: Run, { batch }: StepState, pointer: string): Json | undefined {
  const [root, ...rest] = pointerTokensOf(pointer);
  if (root === "input") return valueAt(run.goal.input, rest);
  if (root === "item") return valueAt(batch?.item, rest);
  const output = outputOf(stepOf(run, rest[0]));
  return valueAt(rest.length > 1 ? parseIfJsonText(output) : output, rest.slice(1));
}

/** Many tools return JSON as text. What is nested too deeply stays text. */
export function parseIfJsonText(value: Json | undefined): Json | undefined {
  const parsed = typeof value === "string" ? tryParseJson(value) : undefined;
  return parsed === undefined || findUnsafeJson(parsed) ? value : parsed;
}
