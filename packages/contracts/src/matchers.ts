import { Ajv, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import type { Json, JsonObject } from "./json.ts";

/** Patterns come from users and models, so they run on an engine that takes linear time. */
export function compilePattern(pattern: string): { test(text: string): boolean } {
  return RE2JS.compile(RE2JS.translateRegExp(pattern));
}

/** Gives the reason why a value does not fit, or `undefined` when it does. */
type SchemaTest = (value: Json) => string | undefined;

const AJV_OPTIONS: Options = {
  // A misspelt keyword is refused, since ignoring it would let every output pass.
  strictSchema: true,
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  ownProperties: true,
  logger: false,
  meta: false,
  validateSchema: false,
  code: {
    // Ajv tells patterns apart by their string form.
    regExp: Object.assign(
      (pattern: string) => {
        const compiled = compilePattern(pattern);
        return { test: (text: string) => compiled.test(text), toString: () => pattern };
      },
      { code: "re2js" },
    ),
  },
};

const compiledSchemas = new LRUCache<string, SchemaTest>({ max: 200 });

/** Throws when the schema is not valid. Draft 2020-12, unless `$schema` names draft 7. */
export function compileSchema(schema: JsonObject): SchemaTest {
  const key = JSON.stringify(schema);
  const test = compiledSchemas.get(key) ?? compileAfresh(schema);
  compiledSchemas.set(key, test);
  return test;
}

function compileAfresh(schema: JsonObject): SchemaTest {
  if (schema.$async) throw new Error("$async is not supported");
  // An Ajv keeps every schema it has seen, so each gets its own.
  const ajv = String(schema.$schema).includes("draft-07") ? new Ajv(AJV_OPTIONS) : new Ajv2020(AJV_OPTIONS);
  formats.default(ajv);
  const validate = ajv.compile(schema);
  return (value) => (validate(value) ? undefined : ajv.errorsText(validate.errors, { dataVar: "output" }));
}
