import {
  ExactNumber,
  escapeControlCharacters,
  type Json,
  type JsonObject,
  parseStrictJson,
  toVisibleJson,
} from "@tercet/base/browser";

/** A call's arguments while a person edits them, either as one text for each argument or as one JSON text. */
export type ArgumentsDraft = { fields: Map<string, string> } | { json: string };

export function parseTypedJson(text: string, subject: string): Json {
  const parsed = parseStrictJson(text);
  if (!parsed.ok) throw new Error(`${subject} is not valid: ${parsed.problems.join("; ")}`);
  return parsed.value;
}

export const isNumber = (value: Json) => typeof value === "number" || value instanceof ExactNumber;

/** A string with invisible or control characters is not plain text. It is edited as JSON, which shows those characters as escapes. */
export const isPlainText = (value: Json | undefined): value is string =>
  typeof value === "string" &&
  toVisibleJson(value) === JSON.stringify(value) &&
  escapeControlCharacters(value) === value;

export const editableTextOf = (value: Json | undefined) =>
  isPlainText(value) ? value : toVisibleJson(value, 2);

export function parseDraft(draft: ArgumentsDraft, original: JsonObject): JsonObject {
  if ("json" in draft) {
    const value = parseTypedJson(draft.json, "What you wrote");
    if (value && typeof value === "object" && !Array.isArray(value) && !(value instanceof ExactNumber))
      return value;
    throw new Error('The arguments must be an object, such as { "name": "value" }.');
  }
  const entries = Object.entries(original).map(([name, value]) => {
    const typedText = draft.fields.get(name);
    if (typedText === undefined || isPlainText(value)) return [name, typedText ?? value];
    if (isNumber(value) && !/^-?\d+(\.\d+)?$/.test(typedText.trim()))
      throw new Error(`${name} must be a number, such as 12.50`);
    return [name, parseTypedJson(typedText, name)];
  });
  return Object.fromEntries(entries);
}
