import {
  type Checked,
  escapePointerToken,
  excerpt,
  findUnsafeJson,
  type Json,
  type JsonObject,
  messageOf,
  parseExactly,
  problemAt,
  quote,
} from "@tercet/base";
import { compile } from "./json-schema/compile.ts";
import { type CompiledSchema, type Mismatch, pathOf, Walk, type WalkOptions } from "./json-schema/walk.ts";
import { type CompiledPattern, PatternPool } from "./patterns/patterns.ts";
import { OverLimitError, WorkBudget } from "./work-budget.ts";

const KEY_EXCERPT = 200;
const MISMATCHES_EXCERPT = 4_000;

/** Gives the reason why a value does not fit, or `undefined` when it does. Throws when the budget runs out first. */
export type SchemaTest = (value: Json, budget?: WorkBudget) => string | undefined;

/** Throws when the schema is not valid, or is over a limit. Draft 2020-12, unless `$schema` names draft 7. */
export function compileSchema(schema: JsonObject, patterns = new PatternPool()): SchemaTest {
  const compiled = compileStrictly(schema, patterns);
  return (value, budget = WorkBudget.forValue(value)) =>
    listMismatches("output", mismatchesOf(compiled, value, { budget }));
}

/**
 * Tercet cannot refuse a tool's schema, and the tool checks its own arguments anyway. So unknown keywords, formats,
 * and anything too costly to check are left to the tool. The test gives a reason only for arguments that are known not
 * to fit.
 */
export function compileToolSchema(schema: JsonObject): (args: Json) => string | undefined {
  const compiled = compile(schema, { isStrict: false, pattern: compilingOnFirstUse() });
  return (args) => {
    try {
      const options = { budget: WorkBudget.forValue(args), fillsDefaults: true, skipsUncheckable: true };
      return listMismatches("arguments", mismatchesOf(compiled, copyOf(args), options));
    } catch (error) {
      if (error instanceof OverLimitError) return undefined;
      throw error;
    }
  };
}

/** Gives the input with the schema's defaults filled in, or all that is wrong with it. */
type InputTest = (input: Json | undefined) => Checked<Json>;

/** Throws when the schema is not valid, or is over a limit. */
export function compileInputSchema(schema: JsonObject): InputTest {
  const compiled = compileStrictly(schema, new PatternPool());
  return (input = schema.default ?? {}) => {
    const value = copyOf(input);
    try {
      const options = { budget: WorkBudget.forValue(value), fillsDefaults: true, findsAll: true };
      const problems = mismatchesOf(compiled, value, options).map(describeInputMismatch);
      if (problems.length > 0) return { ok: false, problems };
    } catch (error) {
      if (!(error instanceof OverLimitError)) throw error;
      const problem = `input cannot be checked against the blueprint's schema: ${messageOf(error)}`;
      return { ok: false, problems: [problem] };
    }
    const unsafe = findUnsafeJson(value);
    return unsafe
      ? { ok: false, problems: [problemAt(["input", ...unsafe.path], unsafe.message)] }
      : { ok: true, value };
  };
}

const compileStrictly = (schema: JsonObject, patterns: PatternPool) =>
  compile(schema, { isStrict: true, pattern: (source) => patterns.compile(source) });

/**
 * A generated schema may have any number of patterns, of which one call needs few. Only the patterns that are used
 * count towards the limit.
 */
function compilingOnFirstUse(): (source: string) => Pick<CompiledPattern, "test"> {
  const patterns = new PatternPool();
  const tryCompiling = (source: string) => {
    try {
      return patterns.compile(source);
    } catch (error) {
      return new OverLimitError(`RE2 cannot run the pattern: ${messageOf(error)}`);
    }
  };
  return (source) => {
    let pattern: CompiledPattern | OverLimitError | undefined;
    return {
      test(text, budget) {
        pattern ??= tryCompiling(source);
        if (pattern instanceof OverLimitError) throw pattern;
        return pattern.test(text, budget);
      },
    };
  };
}

const copyOf = (value: Json): Json => parseExactly(JSON.stringify(value));

function mismatchesOf(
  schema: CompiledSchema,
  value: Json,
  { budget, ...options }: WalkOptions & { budget: WorkBudget },
) {
  const walk = new Walk(budget, options);
  walk.fits(schema, value, undefined);
  return walk.mismatches;
}

function listMismatches(subject: string, mismatches: Mismatch[]): string | undefined {
  let text: string | undefined;
  for (const { place, message } of mismatches) {
    const tokens = pathOf(place).map((key) => escapePointerToken(excerpt(key, KEY_EXCERPT)));
    text = `${text ? `${text}, ` : ""}${[subject, ...tokens].join("/")} ${message}`;
    if (text.length > MISMATCHES_EXCERPT) return excerpt(text, MISMATCHES_EXCERPT);
  }
  return text;
}

/**
 * A goal's sender may never have seen the schema, so the message names the unknown field, or lists the allowed values.
 */
function describeInputMismatch({
  place,
  message,
  detail: { missing, stray, allowed } = {},
}: Mismatch): string {
  const path = ["input", ...pathOf(place)];
  if (missing !== undefined) return problemAt([...path, missing], "is required");
  if (stray !== undefined) return problemAt(path, `has no field ${quote(stray)}`);
  return problemAt(
    path,
    allowed ? `must be one of: ${excerpt(allowed.map(quote).join(", "), MISMATCHES_EXCERPT)}` : message,
  );
}
