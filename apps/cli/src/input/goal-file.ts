import { buffer } from "node:stream/consumers";
import { checkGoal, findSizeProblem, type Goal, orThrow } from "@tercet/contracts";
import { decodeFile, parseStructured, readTextFile } from "@tercet/runtime";
import { printWarning } from "../terminal/output.ts";

/** Reads a goal from a JSON, YAML or text file, or from standard input when the path is `-`. */
export async function readGoalFile(path: string): Promise<Goal> {
  const name = path === "-" ? "Standard input" : path;
  const { text, notice } = path === "-" ? decodeFile(await buffer(process.stdin), name) : readTextFile(path);
  if (notice) printWarning(notice);
  // Standard input has no file extension, and people save YAML as .txt, so the text is looked at too.
  // Otherwise a structured goal would be run as if it were prose.
  const isStructured = /\.(json|ya?ml)$/i.test(path) || /^\s*\{/.test(text) || /^goal:/m.test(text);
  return parseGoal(isStructured ? parseStructured(text, name) : { goal: text.trim() }, name);
}

export function parseGoal(value: unknown, name: string): Goal {
  const goal = orThrow(checkGoal(value ?? {}), name);
  const sizeProblem = findSizeProblem(Buffer.byteLength(JSON.stringify(goal)));
  return orThrow(sizeProblem ? { ok: false, problems: [sizeProblem] } : { ok: true, value: goal }, name);
}
