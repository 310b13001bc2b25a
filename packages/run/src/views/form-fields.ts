// The console bundles this file, so it imports only types.
import type { Json, JsonObject } from "@tercet/base";

/** One field of a tool server's form, or of a blueprint's input. Every text in it is the schema's. */
export interface FormField {
  name: string;
  title: string;
  description: string | undefined;
  type: "text" | "number" | "integer" | "boolean" | "one_of" | "some_of" | "json";
  isRequired: boolean;
  default: Json | undefined;
  format: string | undefined;
  options: { value: string; title: string }[];
  schema: JsonObject;
}

const objectOf = (value: Json | undefined) =>
  (typeof value === "object" && value && !Array.isArray(value) ? value : {}) as JsonObject;
const listOf = (value: Json | undefined) => (Array.isArray(value) ? value : []);
const textOf = (value: Json | undefined) => (typeof value === "string" ? value : undefined);

export function formFieldsOf({ properties, required }: JsonObject): FormField[] {
  return Object.entries(objectOf(properties)).map(([name, property]) => {
    const schema = objectOf(property);
    const options = optionsOf(schema.type === "array" ? objectOf(schema.items) : schema);
    return {
      name,
      title: textOf(schema.title) || name,
      description: textOf(schema.description),
      type: fieldTypeOf(schema, options.length > 0),
      isRequired: listOf(required).includes(name),
      default: schema.default,
      format: textOf(schema.format),
      options,
      schema,
    };
  });
}

function fieldTypeOf({ type }: JsonObject, hasOptions: boolean): FormField["type"] {
  if (type === "number" || type === "integer" || type === "boolean") return type;
  if (hasOptions) return type === "array" ? "some_of" : "one_of";
  return type === "string" ? "text" : "json";
}

/** MCP has three ways to list options: bare values, values with `enumNames`, and constants with titles. */
function optionsOf(schema: JsonObject): FormField["options"] {
  const titles = listOf(schema.enumNames);
  const options = [
    ...listOf(schema.enum).map((value, index) => [value, titles[index]]),
    ...listOf(schema.oneOf ?? schema.anyOf)
      .map(objectOf)
      .map((option) => [option.const, option.title]),
  ];
  // A blueprint's schema may offer whole schemas or mixed values, which no list of words can stand for.
  const valueType = schema.type === "integer" || schema.type === "number" ? "number" : "string";
  if (options.some(([value]) => typeof value !== valueType)) return [];
  return options.map(([value, title]) => ({ value: String(value), title: textOf(title) || String(value) }));
}

const FORMAT_NAMES = new Map([
  ["email", "an email address"],
  ["uri", "a URI"],
  ["date", "a date such as 2027-01-31"],
  ["date-time", "a time such as 2027-01-31T09:00:00Z"],
]);

/** What a field takes, in words that can follow "must be". */
export function describeFieldType({ type, format = "", options, schema }: FormField): string {
  const bounds = (least: Json | undefined, most: Json | undefined, unit = "") => {
    const parts = [least !== undefined && `at least ${least}`, most !== undefined && `at most ${most}`];
    return parts.some(Boolean) ? `, ${parts.filter(Boolean).join(" and ")}${unit}` : "";
  };
  const listed = options
    .map(({ value, title }) => `${JSON.stringify(value)}${title === value ? "" : ` (${title})`}`)
    .join(", ");
  switch (type) {
    case "text":
      return `${FORMAT_NAMES.get(format) ?? "text"}${bounds(schema.minLength, schema.maxLength, " characters long")}`;
    case "number":
    case "integer":
      return `${type === "number" ? "a number" : "a whole number"}${bounds(schema.minimum, schema.maximum)}`;
    case "boolean":
      return "true or false";
    case "json":
      return schema.type === "array" ? 'a list in JSON, such as ["a", "b"]' : "a value in JSON";
    case "one_of":
      return `one of ${listed}`;
    case "some_of":
      return `a list from ${listed}${bounds(schema.minItems, schema.maxItems, " of them")}`;
  }
}
