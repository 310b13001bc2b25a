import {
  asText,
  compileSchema,
  hasParts,
  type Json,
  messageOf,
  PatternPool,
  type SchemaTest,
  tryJson,
  type ValueTest,
  WorkBudget,
} from "@tercet/contracts";

const CHARACTERS_SEARCHED_PER_STEP = 8;
/** V8 finds text up to this long in linear time, and longer text in quadratic time at worst. */
const LONGEST_FAST_SEARCH = 250;

interface ValueMisfit {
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
export function findValueMisfit(
  test: ValueTest,
  value: Json,
  shared?: SharedLimits,
): ValueMisfit | undefined {
  try {
    const { budget, patterns } = shared ?? {
      budget: WorkBudget.forValue(value),
      patterns: new PatternPool(),
    };
    budget.spend(1);
    if (test.type === "json_schema")
      return findSchemaMisfit(compileSchema(test.expected, patterns), value, budget);
    const pattern = test.type === "matches_regex" ? patterns.compile(test.expected) : undefined;
    const isFound = readings(value).some(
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

const knownReadings = new WeakMap<object, string[]>();

/** Structured data is searched as compact JSON, as indented JSON, and string by string without escapes. */
function readings(value: Json): string[] {
  if (!hasParts(value)) return value === null ? [] : [asText(value)];
  const all = knownReadings.get(value) ?? [JSON.stringify(value), asText(value), ...stringsIn(value)];
  knownReadings.set(value, all);
  return all;
}

function stringsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return hasParts(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** Many tools return JSON as text, so text that does not fit as it is gets a second try, parsed. */
function findSchemaMisfit(findMisfit: SchemaTest, value: Json, budget: WorkBudget): ValueMisfit | undefined {
  let reason = findMisfit(value, budget);
  if (reason && typeof value === "string") {
    budget.spend(value.length);
    const parsed = tryJson(value);
    if (parsed !== undefined) reason = findMisfit(parsed, budget);
  }
  return reason ? { reason } : undefined;
}
