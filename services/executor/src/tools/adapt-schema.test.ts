import { compileToolSchema } from "@tercet/matching";
import { expect, test } from "vitest";
import { adaptSchemaForModel } from "./adapt-schema.ts";

const text = { type: "string" };

test("a plain schema is left alone", () => {
  expect(
    adaptSchemaForModel({
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      properties: { a: text },
    }),
  ).toBeUndefined();
});

test("alternatives at the root are merged", () => {
  const by = (name) => ({ properties: { kind: { const: name }, [name]: text }, required: ["kind", name] });
  expect(
    adaptSchemaForModel({ $defs: { id: by("id") }, oneOf: [{ $ref: "#/$defs/id" }, by("email")] })
      .input_schema,
  ).toMatchObject({
    type: "object",
    description: 'Give one of these sets of arguments: ["kind","id"] or ["kind","email"].',
    properties: { kind: { anyOf: [{ const: "id" }, { const: "email" }] }, id: text, email: text },
    required: ["kind"],
  });
});

test("keywords of other drafts are dropped, and their arguments kept", () => {
  const properties = {
    n: { type: "int", minimum: 0, exclusiveMinimum: true },
    pair: { items: [text, text], required: true },
    odd: 7,
  };
  expect(adaptSchemaForModel({ type: "object", properties }).input_schema.properties).toEqual({
    n: { minimum: 0 },
    pair: {},
    odd: {},
  });
});

test("argument names that the API refuses go one level down, and references still lead somewhere", () => {
  const { input_schema, wrapped } = adaptSchemaForModel({
    type: "object",
    $defs: { text },
    properties: { $filter: { $ref: "#/$defs/text" } },
  });
  const misfit = (value) => compileToolSchema(input_schema)({ arguments: { $filter: value } });
  expect([wrapped, misfit("x"), misfit(1)]).toEqual([
    true,
    undefined,
    expect.stringContaining("must be string"),
  ]);
});

test("a reference into a merged branch keeps its type, and one that leads nowhere is dropped", () => {
  const { input_schema } = adaptSchemaForModel({
    anyOf: [
      { properties: { a: text } },
      { properties: { b: { $ref: "#/anyOf/0/properties/a" }, c: { $ref: "#/components/schemas/C" } } },
    ],
  });
  expect(compileToolSchema(input_schema)({ b: 1, c: 1 })).toMatch(/b must be string$/);
});

test.each([
  [{ type: "array" }, "not an object"],
  [{ $ref: "#" }, "refers to itself"],
])("%j cannot be adapted", (schema, why) => {
  expect(() => adaptSchemaForModel(schema)).toThrow(why);
});
