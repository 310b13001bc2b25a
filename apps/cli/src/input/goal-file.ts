import { buffer } from "node:stream/consumers";
import { throwIfProblems, valueOrThrow } from "@tercet/base";
import { decodeSavedFile, parseStructured, readTextFile } from "@tercet/config";
import type { Goal } from "@tercet/contracts";
import { checkGoal, findGoalSizeProblem } from "@tercet/run";

/** Reads a goal from a JSON, YAML or text file, or from standard input when the path is `-`. */
export async function readGoalFile(path: string): Promise<Goal> {
  const name = path === "-" ? "Standard input" : path;
  const text = path === "-" ? decodeSavedFile(await buffer(process.stdin), name) : readTextFile(path);
  // Standard input has no file extension, and people save YAML as .txt, so the text is looked at too.
  // Otherwise a structured goal would be run as if it were prose.
  const isStructured = /\.(json|ya?ml)$/i.test(path) || /^\s*\{/.test(text) || /^goal:/m.test(text);
  return parseGoal(isStructured ? parseStructured(text, name) : { goal: text.trim() }, name);
}

export function parseGoal(value: unknown, name: string): Goal {
  const goal = valueOrThrow(checkGoal(value ?? {}), name);
  const sizeProblem = findGoalSizeProblem(Buffer.byteLength(JSON.stringify(goal)));
  if (sizeProblem) throwIfProblems([sizeProblem], name);
  return goal;
}
