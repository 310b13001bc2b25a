import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyJson, outcomeOf } from "../../../../test/support/arbitraries.ts";
import { compileSchema, compileToolSchema } from "../schemas.ts";

const name = fc.constantFrom("a", "b", "ab");
const count = fc.nat(3);
const few = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const byName = (item, key = name) => fc.dictionary(key, item, { maxKeys: 3, noNullPrototype: true });
const pattern = fc.constantFrom("^a", "b$", "^.{2}$");

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 2, 1.5, "", "a", "1", "ab", "😀😀", "2030-01-31", "a@b.example"),
    fc.array(tie("value"), { maxLength: 3 }),
    byName(tie("value")),
  ),
}));

/** `unevaluated…`, and `contains` beside a tuple, are left to the examples, because Ajv departs from the drafts there. */
function schemasOf(isDraft7, { references, referencesInPlace = [] }) {
  return fc.letrec((tie) => {
    const referring = (targets) =>
      targets.length > 0 ? [fc.record({ $ref: fc.constantFrom(...targets) })] : [];
    const schema = fc.oneof(
      { maxDepth: 3, depthIdentifier: "schema" },
      fc.boolean(),
      tie("object"),
      tie("object"),
      ...referring(referencesInPlace),
    );
    const part = fc.oneof(schema, schema, ...referring(references));
    // Ajv leaves out a keyword that cannot fail, and with it the defaults that it would fill in.
    const mayFail = schema.filter((given) => given !== true);
    const withDefault = fc.tuple(part, value).map(([given, fallback]) => ({ ...given, default: fallback }));
    const type = fc.constantFrom("null", "boolean", "integer", "number", "string", "array", "object");
    const each = (keywords, given) => keywords.split(" ").map((keyword) => ({ [keyword]: given }));
    const groups = [
      ...[{ type }, { type: fc.uniqueArray(type, { minLength: 1 }) }, { const: value }, { enum: few(value) }],
      ...each("minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength", count),
      ...each("minItems maxItems minProperties maxProperties", count),
      ...[{ multipleOf: fc.constantFrom(0.5, 2) }, { pattern }, { uniqueItems: fc.boolean() }],
      { format: fc.constantFrom("date", "email", "int32", "uri") },
      ...each("allOf oneOf", few(schema)),
      { anyOf: few(mayFail) },
      ...[{ not: schema }, Object.fromEntries(["if", "then", "else"].map((keyword) => [keyword, mayFail]))],
      ...each("items additionalProperties propertyNames", part),
      ...[
        { required: few(name) },
        { properties: byName(part) },
        { patternProperties: byName(part, pattern) },
      ],
      { properties: byName(part), additionalProperties: part },
      { properties: byName(withDefault) },
      { properties: byName(withDefault), required: few(name) },
      { dependencies: byName(fc.oneof(few(name), schema)) },
      ...(isDraft7
        ? [
            { items: few(part), additionalItems: part },
            { items: few(withDefault), minItems: count },
            { contains: part },
          ]
        : [
            { prefixItems: few(part), items: part },
            { contains: part, minContains: count, maxContains: count },
            { dependentRequired: byName(few(name)) },
            { dependentSchemas: byName(schema) },
          ]),
    ];
    const object = few(fc.oneof(...groups.map((group) => fc.record(group))))
      .map((chosen) => Object.assign({}, ...chosen))
      .filter(({ items, additionalItems }) => additionalItems === undefined || Array.isArray(items))
      .filter(
        ({ contains, prefixItems, items }) =>
          contains === undefined || !(prefixItems || Array.isArray(items)),
      );
    // Ajv lets an empty list pass `contains` if the list before it did, so that is never put to it.
    return { object: object.map((made) => (made.contains === undefined ? made : { ...made, minItems: 1 })) };
  }).object;
}

/** A definition refers in place only to those before it, so that no circle stays at one value. */
function schemasWithDefinitions(isDraft7) {
  const [plain, alias, recursive] = ["#/$defs/plain", "#/$defs/alias", "#/$defs/recursive"];
  const references = ["#", plain, alias, recursive];
  const $defs = fc.record({
    plain: schemasOf(isDraft7, { references: [] }),
    alias: fc.record({ $ref: fc.constantFrom(plain, recursive) }),
    recursive: schemasOf(isDraft7, { references, referencesInPlace: [plain] }),
  });
  const root = schemasOf(isDraft7, { references, referencesInPlace: [plain, alias, recursive] });
  return fc.tuple(root, $defs).map(([given, $defs]) => ({ ...given, $defs }));
}

const DRAFT_7 = { $schema: "http://json-schema.org/draft-07/schema#" };
const AS_OUTPUT = { compile: compileSchema, options: { allErrors: true } };
const AS_ARGUMENTS = { compile: compileToolSchema, options: { useDefaults: true, validateFormats: false } };

test.each([
  ["draft 2020-12, an output fits", Ajv2020, {}, AS_OUTPUT],
  ["draft 7, an output fits", Ajv, DRAFT_7, AS_OUTPUT],
  ["draft 2020-12, arguments with defaults fit", Ajv2020, {}, AS_ARGUMENTS],
  ["draft 7, arguments with defaults fit", Ajv, DRAFT_7, AS_ARGUMENTS],
])("under %s exactly when Ajv says so", (_name, Oracle, dialect, { compile, options }) => {
  const ajv = new Oracle({ strict: false, validateSchema: false, meta: false, ...options });
  formats(ajv);
  // Its bookkeeping for the `unevaluated…` keywords throws on some schemas that have none.
  ajv.opts.unevaluated = false;
  fc.assert(
    fc.property(
      schemasWithDefinitions(Oracle === Ajv),
      fc.array(value, { minLength: 10 }),
      (given, values) => {
        const schema = JSON.parse(JSON.stringify({ ...dialect, ...given }));
        const [findMisfit, validate] = [compile(schema), ajv.compile(schema)];
        ajv.removeSchema(schema);
        for (const one of values) {
          const { value: fits, error } = outcomeOf(() => validate(structuredClone(one)));
          // Defaults that lead to more defaults overflow its stack.
          if (error instanceof RangeError) continue;
          expect({ one, fits: !findMisfit(one) }).toEqual({ one, fits });
        }
      },
    ),
  );
});

test("anything as a keyword's value is refused with a reason of our own, or can be applied", () => {
  const keyword = fc.constantFrom(
    ...`type nullable enum const format formatMinimum pattern $ref $dynamicRef $id $anchor $schema $defs not if else anyOf
      items prefixItems contains minContains uniqueItems required properties patternProperties additionalProperties
      dependencies dependentRequired unevaluatedItems unevaluatedProperties maximum default`.split(/\s+/),
  );
  const schemas = byName(fc.oneof(anyJson, fc.constantFrom("#", "#/%", "#a", "//[", "date", [{}])), keyword);
  fc.assert(
    fc.property(
      schemas,
      anyJson,
      fc.constantFrom(compileSchema, compileToolSchema),
      (schema, given, compile) => {
        const { value: findMisfit, error: refusal } = outcomeOf(() => compile(schema));
        if (refusal) return void expect(refusal.name).toMatch(/^(Error|OverLimitError|RE2JS)/);
        const { value: misfit = "it fits", error } = outcomeOf(() => findMisfit(given));
        if (error) expect(error.name).toBe("OverLimitError");
        else expect(misfit).toMatch(/\w \w/);
      },
    ),
  );
});
