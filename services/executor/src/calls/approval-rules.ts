import {
  ExactNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  messageOf,
  pathOfArgument,
  quote,
  valueAt,
} from "@tercet/base";
import type { Approval, Condition } from "@tercet/contracts";
import { compilePattern } from "@tercet/matching";
import { compareNumber } from "lossless-json";

/**
 * Why a call with these arguments needs approval, or `undefined` if it needs none. One condition that is met is
 * enough.
 */
export function findReasonToAskApproval(approval: Approval, args: JsonObject): string | undefined {
  if (typeof approval === "string") return approval === "always" ? "every call to this tool does" : undefined;
  for (const [argument, condition] of Object.entries(approval)) {
    const finding = findMetCondition(condition, valueAt(args, pathOfArgument(argument)));
    if (finding) return `${argument} ${finding}`;
  }
  return undefined;
}

/**
 * A value that cannot be tested also needs approval. A tool may read the text "5000" as a number, or have a default
 * for a missing argument.
 */
function findMetCondition(
  { above, below, one_of, none_of, matches }: Condition,
  value: Json | undefined,
): string | undefined {
  if (value === undefined || value === null) return "is missing";
  if (Array.isArray(value) || isJsonObject(value)) return "is not a single value";
  if (above !== undefined || below !== undefined) {
    if (typeof value !== "number" && !(value instanceof ExactNumber)) return "is not a number";
    const comparedWith = (limit: number) => compareNumber(String(value), String(limit));
    if (above !== undefined && comparedWith(above) > 0) return `is above ${above}`;
    if (below !== undefined && comparedWith(below) < 0) return `is below ${below}`;
  }
  const normalized = (given: Json) => String(given).trim().toLowerCase();
  if (one_of?.some((listed) => normalized(listed) === normalized(value))) return `is ${quote(value)}`;
  if (none_of && !none_of.some((listed) => listed === value)) return `is none of ${quote(none_of)}`;
  try {
    return matches && compilePattern(matches).test(String(value)) ? `matches ${quote(matches)}` : undefined;
  } catch (error) {
    return `could not be held against ${quote(matches)}: ${messageOf(error)}`;
  }
}
