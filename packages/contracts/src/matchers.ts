import { Ajv, type ErrorObject, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { roundedCopy } from "./exact-json.ts";
import { findUnsafeJson, isJsonObject, type Json, type JsonObject } from "./json.ts";
import { tokensOf, valueAt } from "./pointer.ts";
import { type Checked, problemAt, quote } from "./problems.ts";

/** Patterns come from users and models, so they run on an engine that takes linear time. */
export function compilePattern(pattern: string): { test(text: string): boolean } {
  return RE2JS.compile(RE2JS.translateRegExp(pattern));
}

/** Gives the reason why a value does not fit, or `undefined` when it does. */
type SchemaTest = (value: Json) => string | undefined;

type Matcher = ReturnType<typeof compilePattern>;

function optionsWith(compile: (pattern: string) => Matcher): Options {
  const regExp = (pattern: string) => {
    const compiled = compile(pattern);
    // Ajv tells patterns apart by their string form.
    return { test: (text: string) => compiled.test(text), toString: () => pattern };
  };
  return {
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    ownProperties: true,
    logger: false,
    meta: false,
    validateSchema: false,
    code: { regExp: Object.assign(regExp, { code: "re2js" }) },
  };
}

type Subject = "output" | "arguments";

const OPTIONS: Record<Subject, Options> = {
  // A misspelt keyword is refused, since ignoring it would let every output pass.
  output: { ...optionsWith(compilePattern), strictSchema: true },
  // A tool's schema is not ours to refuse. What cannot be checked here is left to the tool.
  arguments: {
    ...optionsWith(compileOrPass),
    strictSchema: false,
    validateFormats: false,
    useDefaults: true,
  },
};

function compileOrPass(pattern: string): Matcher {
  try {
    return compilePattern(pattern);
  } catch {
    return { test: () => true };
  }
}

const compiledSchemas = new LRUCache<string, SchemaTest>({ max: 200 });

/** Throws when the schema is not valid. Draft 2020-12, unless `$schema` names draft 7. */
export function compileSchema(schema: JsonObject, subject: Subject = "output"): SchemaTest {
  const key = `${subject} ${JSON.stringify(schema)}`;
  const test = compiledSchemas.get(key) ?? compileAfresh(schema, subject);
  compiledSchemas.set(key, test);
  return test;
}

function ajvFor(schema: JsonObject, options: Options): Ajv | Ajv2020 {
  if (schema.$async) throw new Error("$async is not supported");
  // An Ajv keeps every schema it has seen, so each gets its own.
  const ajv = new (String(schema.$schema).includes("draft-07") ? Ajv : Ajv2020)(options);
  formats.default(ajv);
  return ajv;
}

function compileAfresh(schema: JsonObject, subject: Subject): SchemaTest {
  const ajv = ajvFor(schema, OPTIONS[subject]);
  const validate = ajv.compile(roundedCopy(schema));
  // On a copy, also because Ajv fills in the default of an argument that was left out.
  return (value) =>
    validate(roundedCopy(value)) ? undefined : ajv.errorsText(validate.errors, { dataVar: subject });
}

/** Gives the input with the schema's defaults filled in, or all that is wrong with it. */
type InputTest = (input: Json | undefined) => Checked<Json>;

const compiledInputs = new WeakMap<JsonObject, InputTest>();

/** Throws when the schema is not valid. */
export function compileInputSchema(schema: JsonObject): InputTest {
  const known = compiledInputs.get(schema);
  if (known) return known;
  const ajv = ajvFor(schema, { ...OPTIONS.output, useDefaults: true, allErrors: true });
  const validate = ajv.compile(roundedCopy(schema));
  const test: InputTest = (input = schema.default ?? {}) => {
    const filled = roundedCopy(input);
    if (!validate(filled)) return { ok: false, problems: (validate.errors ?? []).map(inWords) };
    const value = withDefaults(input, filled);
    const unsafe = findUnsafeJson(value);
    return unsafe
      ? { ok: false, problems: [problemAt(["input", ...unsafe.path], unsafe.message)] }
      : { ok: true, value };
  };
  compiledInputs.set(schema, test);
  return test;
}

/** What was given, with its exact numbers, and whatever else its filled copy has. */
function withDefaults(given: Json | undefined, filled: Json): Json {
  if (Array.isArray(given) && Array.isArray(filled))
    return filled.map((item, index) => withDefaults(given[index], item));
  if (!isJsonObject(given) || !isJsonObject(filled)) return given ?? filled;
  return Object.fromEntries(
    Object.entries(filled).map(([key, item]) => [key, withDefaults(valueAt(given, [key]), item)]),
  );
}

/** Ajv's own message names neither the stray field nor the values that would do. */
function inWords({ instancePath, keyword, params, message = "does not fit" }: ErrorObject): string {
  const path = ["input", ...tokensOf(instancePath)];
  if (keyword === "required") return problemAt([...path, params.missingProperty], "is required");
  if (keyword === "additionalProperties")
    return problemAt(path, `has no field ${quote(params.additionalProperty)}`);
  return problemAt(
    path,
    keyword === "enum" ? `must be one of: ${params.allowedValues.map(quote).join(", ")}` : message,
  );
}

let metaChecker: Ajv2020 | undefined;

/** A pointer to the first place where a schema is not valid under draft 2020-12. */
export function findSchemaFlaw(schema: JsonObject): string | undefined {
  metaChecker ??= new Ajv2020({ strict: false, validateFormats: false });
  return metaChecker.validateSchema(roundedCopy(schema)) ? undefined : metaChecker.errors?.[0]?.instancePath;
}
