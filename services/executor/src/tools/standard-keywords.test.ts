import { compileToolSchema } from "@tercet/matching";
import { expect, test } from "vitest";
import { adaptSchemaForModel } from "./adapt-schema.ts";

const text = { type: "string" };
const shown = (schema) => adaptSchemaForModel({ type: "object", ...schema }).input_schema;

test("nonstandard keywords go at every depth, and names and data that look like them stay", () => {
  const data = { "x-order": 1, $ref: "#/nowhere", properties: { a: { "x-b": 1 } } };
  const schemaWith = (odd) => ({
    type: "object",
    ...odd,
    $defs: { "x-id": { ...text, ...odd } },
    required: ["x-order"],
    dependentRequired: { "x-order": ["example"] },
    properties: {
      "x-order": { $ref: "#/$defs/x-id", ...odd },
      example: { enum: [data], default: data, const: data, examples: [data], ...odd },
      properties: { items: { anyOf: [{ ...text, ...odd }, true] }, additionalProperties: { ...odd } },
    },
  });
  expect(shown(schemaWith({ "x-order": 1, example: "a", discriminator: { propertyName: "a" } }))).toEqual(
    schemaWith({}),
  );
});

test("nullable still allows null", () => {
  expect(shown({ properties: { a: { ...text, nullable: true } } }).properties.a).toEqual({
    type: ["string", "null"],
  });
});

test("a reference to a part under a removed keyword still resolves, even in a cycle", () => {
  const order = { $ref: "#/components/schemas/Order" };
  const schema = shown({
    $defs: { Order: { type: "number" } },
    properties: { order, count: { $ref: "#/$defs/Order" } },
    components: {
      schemas: { Order: { "x-go": 1, properties: { parent: order, id: { $ref: "#/x-types/id" } } } },
    },
    "x-types": { id: text },
  });
  expect(JSON.stringify(schema)).not.toMatch(/x-|components/);
  const findMisfit = compileToolSchema(schema);
  expect(findMisfit({ count: 1, order: { parent: { id: "a" } } })).toBeUndefined();
  expect(findMisfit({ order: { parent: { id: 1 } } })).toContain("must be string");
});

test("references to parts inside each other cannot multiply a schema", () => {
  let part = { description: "a".repeat(50_000) };
  const properties = {};
  for (let depth = 0; depth < 50; depth++) {
    part = { items: part };
    properties[`p${depth}`] = { $ref: `#/x-part${"/items".repeat(depth)}` };
  }
  expect(() => shown({ properties, "x-part": part })).toThrow("too large");
});
