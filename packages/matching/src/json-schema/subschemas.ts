import { isJsonObject, type Json, type JsonObject } from "@tercet/base";

/** Each of these keywords holds a schema, or a list of schemas. */
export const KEYWORDS_WITH_SCHEMAS = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  ...["items", "prefixItems", "contains", "unevaluatedItems"],
  ...["additionalProperties", "propertyNames", "unevaluatedProperties", "contentSchema"],
]);

/** Each of these holds schemas under names that the schema's author chose. */
export const KEYWORDS_WITH_NAMED_SCHEMAS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "$defs"],
  // Draft 2020-12 still allows these two from earlier drafts.
  ...["definitions", "dependencies"],
]);

/**
 * Changes a schema and every schema in it, from the outside in. Data that only looks like a schema, such as a
 * `default` or a value of an `enum`, is left alone.
 */
export function mapSubschemas(schema: JsonObject, change: (subschema: JsonObject) => JsonObject): JsonObject {
  const visit = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(visit);
    return isJsonObject(value) ? mapSubschemas(value, change) : value;
  };
  return mapValues(change(schema), (value, keyword) => {
    if (KEYWORDS_WITH_NAMED_SCHEMAS.has(keyword) && isJsonObject(value)) return mapValues(value, visit);
    return KEYWORDS_WITH_SCHEMAS.has(keyword) ? visit(value) : value;
  });
}

/** A reference for which `change` gives `undefined` is removed. */
export function mapRefs(schema: JsonObject, change: (ref: string) => string | undefined): JsonObject {
  return mapSubschemas(schema, (subschema) => {
    const { $ref, ...others } = subschema;
    if (typeof $ref !== "string") return subschema;
    const changed = change($ref);
    return changed === undefined ? others : { ...subschema, $ref: changed };
  });
}

const mapValues = (object: JsonObject, change: (value: Json, key: string) => Json): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
