import { isJsonObject, type JsonObject, pointerTokensOf, valueAt } from "@tercet/base";
import { KEYWORDS_WITH_NAMED_SCHEMAS, KEYWORDS_WITH_SCHEMAS, mapRefs, mapSubschemas } from "./subschemas.ts";

/** The keywords of JSON Schema's draft 2020-12. */
const STANDARD_KEYWORDS = new Set([
  ...KEYWORDS_WITH_SCHEMAS,
  ...KEYWORDS_WITH_NAMED_SCHEMAS,
  ...["$schema", "$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "$vocabulary", "$comment"],
  ...["type", "enum", "const", "format", "contentEncoding", "contentMediaType"],
  ...["multipleOf", "maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum"],
  ...["maxLength", "minLength", "pattern"],
  ...["maxItems", "minItems", "uniqueItems", "maxContains", "minContains"],
  ...["maxProperties", "minProperties", "required", "dependentRequired"],
  ...["title", "description", "default", "deprecated", "readOnly", "writeOnly", "examples"],
]);

/** References to parts that lie inside each other could otherwise make a schema many times as large. */
const MAX_MOVED_BYTES = 200_000;

/**
 * Removes keywords such as `x-order`. A part that is referred to and lies under such a keyword, as OpenAPI's
 * `#/components/schemas/Order` does, moves to `$defs`.
 */
export function withStandardKeywords(original: JsonObject): JsonObject {
  const stripped = mapSubschemas(original, withOwnKeywordsStandard);
  const ownDefinitions = isJsonObject(stripped.$defs) ? stripped.$defs : {};
  const moved = new Map<string, { name: string; schema: JsonObject }>();
  const takenNames = new Set(Object.keys(ownDefinitions));
  let movedBytes = 0;

  const redirect = (ref: string): string => {
    const path = pointerTokensOf(ref);
    const target = ref.startsWith("#/") && valueAt(stripped, path) === undefined && valueAt(original, path);
    if (!isJsonObject(target)) return ref;
    let name = moved.get(ref)?.name;
    if (name === undefined) {
      name = path.at(-1)?.replace(/[^\w.-]/g, "_") ?? "";
      if (takenNames.has(name)) name = `${name}_${takenNames.size}`;
      while (takenNames.has(name)) name += "_";
      takenNames.add(name);
      movedBytes += JSON.stringify(target).length;
      if (movedBytes > MAX_MOVED_BYTES) throw new Error("the parts that its schema refers to are too large");
      moved.set(ref, { name, schema: mapSubschemas(target, withOwnKeywordsStandard) });
    }
    return `#/$defs/${name}`;
  };

  const schema = mapRefs(stripped, redirect);
  const definitions = [];
  // The loop also reaches the parts that are moved while it runs.
  for (const part of moved.values()) definitions.push([part.name, mapRefs(part.schema, redirect)]);
  if (definitions.length === 0) return schema;
  return {
    ...schema,
    $defs: { ...(isJsonObject(schema.$defs) && schema.$defs), ...Object.fromEntries(definitions) },
  };
}

function withOwnKeywordsStandard(schema: JsonObject): JsonObject {
  const standard = Object.fromEntries(Object.entries(schema).filter(([key]) => STANDARD_KEYWORDS.has(key)));
  // OpenAPI's `nullable` allows a value, so it is put in standard words, and not just dropped.
  if (schema.nullable === true && schema.type) standard.type = [...new Set([schema.type, "null"].flat())];
  return standard;
}
