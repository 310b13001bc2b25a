import {
  asText,
  compilePattern,
  compileSchema,
  hasParts,
  type Json,
  messageOf,
  tryJson,
  type ValueTest,
} from "@tercet/contracts";

/** Why a value fails a test, or `undefined` if it passes. A step's criteria and a tool's `confirm` share these. */
export function findValueMisfit(test: ValueTest, value: Json): string | undefined {
  if (test.type === "json_schema") return findSchemaMisfit(compileSchema(test.expected), value);
  const pattern = test.type === "matches_regex" ? compilePattern(test.expected) : undefined;
  const isFound = readings(value).some((text) => pattern?.test(text) ?? text.includes(test.expected));
  return isFound ? undefined : "not found";
}

/** Structured data is searched as compact JSON, as indented JSON, and string by string without escapes. */
function readings(value: Json): string[] {
  if (value === null) return [];
  return typeof value === "string" ? [value] : [JSON.stringify(value), asText(value), ...stringsIn(value)];
}

function stringsIn(value: Json): string[] {
  if (typeof value === "string") return [value];
  return hasParts(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** Many tools return JSON as text, so text that does not fit as it is gets a second try, parsed. */
function findSchemaMisfit(findMisfit: (value: Json) => string | undefined, value: Json): string | undefined {
  try {
    const parsed = typeof value === "string" ? tryJson(value) : undefined;
    return findMisfit(value) && findMisfit(parsed === undefined ? value : parsed);
  } catch (error) {
    return `the schema could not be applied: ${messageOf(error)}`;
  }
}
