import { asText, isListOrObject, type Json, leavesOf, messageOf, tryParseJson } from "@tercet/base";
import type { ValueTest } from "@tercet/contracts";
import { compileSchema, PatternPool, type SchemaTest, WorkBudget } from "@tercet/matching";

const CHARACTERS_SEARCHED_PER_STEP = 8;
/** V8 finds text up to this long in linear time, and longer text in quadratic time at worst. */
const LONGEST_FAST_SEARCH = 250;

interface ValueMismatch {
  reason: string;
  /** The test could not be applied, so nothing is known about the value. */
  unchecked?: true;
}

/** The limits that several tests share, as a step's criteria do. */
interface SharedLimits {
  budget: WorkBudget;
  patterns: PatternPool;
}

/** Why a value fails a test, or `undefined` if it passes. A step's criteria and a tool's `confirm` share these. */
export function findValueMismatch(
  test: ValueTest,
  value: Json,
  shared?: SharedLimits,
): ValueMismatch | undefined {
  try {
    const { budget, patterns } = shared ?? {
      budget: WorkBudget.forValue(value),
      patterns: new PatternPool(),
    };
    budget.spend(1);
    if (test.type === "json_schema")
      return findSchemaMismatch(compileSchema(test.expected, patterns), value, budget);
    const pattern = test.type === "matches_regex" ? patterns.compile(test.expected) : undefined;
    const isFound = searchableTextsOf(value).some(
      (text) => pattern?.test(text, budget) ?? contains(text, test.expected, budget),
    );
    return isFound ? undefined : { reason: "not found" };
  } catch (error) {
    return { reason: `it could not be checked: ${messageOf(error)}`, unchecked: true };
  }
}

function contains(text: string, wanted: string, budget: WorkBudget): boolean {
  budget.spend(1 + text.length / CHARACTERS_SEARCHED_PER_STEP);
  const start = wanted.slice(0, LONGEST_FAST_SEARCH);
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    if (text.startsWith(wanted, at)) return true;
    budget.spendOnReading(wanted);
  }
  return false;
}

const searchableTextsByValue = new WeakMap<object, string[]>();

/** Structured data is searched as compact JSON, as indented JSON, and string by string without escapes. */
function searchableTextsOf(value: Json): string[] {
  if (!isListOrObject(value)) return value === null ? [] : [asText(value)];
  const all = searchableTextsByValue.get(value) ?? [
    JSON.stringify(value),
    asText(value),
    ...leavesOf(value).filter((leaf) => typeof leaf === "string"),
  ];
  searchableTextsByValue.set(value, all);
  return all;
}

/** Many tools return JSON as text, so text that does not fit as it is gets a second try, parsed. */
function findSchemaMismatch(
  findMismatch: SchemaTest,
  value: Json,
  budget: WorkBudget,
): ValueMismatch | undefined {
  let reason = findMismatch(value, budget);
  if (reason && typeof value === "string") {
    budget.spend(value.length);
    const parsed = tryParseJson(value);
    if (parsed !== undefined) reason = findMismatch(parsed, budget);
  }
  return reason ? { reason } : undefined;
}
