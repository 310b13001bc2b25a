import { ExactNumber, isListOrObject, type Json, sha256 } from "@tercet/base";
import { OverLimitError, type WorkBudget } from "../work-budget.ts";
import { MAX_NESTED_SCHEMAS } from "./walk.ts";

/** V8 hashes a very long string by its length alone, so a set of such strings would be searched one by one. */
const LONGEST_KEPT = 1_000;
const LONGEST_LOOKED_UP_IN_A_STEP = 100;
const STEPS_PER_PART = 5;

/** The same text for equal values, so that `enum` and `uniqueItems` look a value up, and compare no pairs. */
export function valueFingerprintOf(value: Json, budget?: WorkBudget, depth = 0): string {
  if (depth > MAX_NESTED_SCHEMAS)
    throw new OverLimitError(`it compares values that are nested beyond the limit of ${MAX_NESTED_SCHEMAS}`);
  const within = (part: Json | undefined) => valueFingerprintOf(part ?? null, budget, depth + 1);
  let text: string;
  if (Array.isArray(value)) text = `[${value.map(within)}]`;
  else if (isListOrObject(value))
    text = `{${Object.keys(value)
      .sort()
      .map((key) => `${within(key)}:${within(value[key])}`)}}`;
  else if (typeof value === "string") text = JSON.stringify(value);
  else text = String(value instanceof ExactNumber ? Number(value.digits) : value);
  budget?.spend(STEPS_PER_PART);
  budget?.spendOnReading(value instanceof ExactNumber ? value.digits : text);
  return text.length > LONGEST_KEPT ? `#${sha256(text)}` : text;
}

/** Whether a value is one of these. */
export function oneOfValues(allowed: Json[]): (value: Json, budget: WorkBudget) => boolean {
  const simple = new Set<Json>(allowed.filter((value) => !isListOrObject(value)));
  const composite = new Set(allowed.filter(isListOrObject).map((value) => valueFingerprintOf(value)));
  return (value, budget) => {
    if (isListOrObject(value)) return composite.size > 0 && composite.has(valueFingerprintOf(value, budget));
    if (typeof value === "string" && value.length > LONGEST_LOOKED_UP_IN_A_STEP) budget.spendOnReading(value);
    return simple.has(value);
  };
}
