import { type Json, type JsonObject, toVisibleJson, tryParseJson } from "@tercet/base";
import { type FormField, formFieldsOf } from "@tercet/run";
import { askForLine, askYesOrNo } from "../terminal/ask.ts";
import { safeLine } from "../terminal/style.ts";

/**
 * Asks for each field of a tool server's form, and then whether to send the values. `typed` keeps each line, so that a
 * person who must correct one field does not type the others again.
 */
export async function askForFormValues(
  schema: JsonObject,
  { typed, signal }: { typed: Map<string, string>; signal: AbortSignal },
): Promise<JsonObject | undefined> {
  const values = new Map<string, Json>();
  for (const field of formFieldsOf(schema)) {
    const line = await askForLine(`${safeLine(field.name)}${hintFor(field)}: `, {
      signal,
      draft: typed.get(field.name),
    });
    if (line === undefined) return undefined;
    typed.set(field.name, line);
    const value = line ? valueFrom(line, field) : field.default;
    if (value !== undefined) values.set(field.name, value);
  }
  const filledIn = Object.fromEntries(values);
  return values.size === 0 || (await askYesOrNo(`Send ${toVisibleJson(filledIn)}?`, signal))
    ? filledIn
    : undefined;
}

function hintFor(field: FormField): string {
  const hints = [
    field.type === "boolean" && "yes or no",
    field.type === "some_of" && "with commas between",
    field.default === undefined
      ? !field.isRequired && "optional"
      : `Enter for ${toVisibleJson(field.default)}`,
  ].filter(Boolean);
  return hints.length > 0 ? ` (${hints.join("; ")})` : "";
}

/** A line that does not fit stays text, and the orchestrator's refusal then says what the field takes. */
function valueFrom(line: string, { type, options }: FormField): Json {
  const optionFor = (word: string) =>
    (options.find(({ value }) => value === word) ?? options.find(({ title }) => title === word))?.value ??
    word;
  switch (type) {
    case "text":
      return line;
    case "number":
    case "integer":
    case "json":
      return tryParseJson(line) ?? line;
    case "boolean":
      return /^(y|yes|true)$/i.test(line) || (/^(n|no|false)$/i.test(line) ? false : line);
    case "one_of":
      return optionFor(line);
    case "some_of": {
      const list = tryParseJson(line);
      return Array.isArray(list) ? list : line.split(",").map((word) => optionFor(word.trim()));
    }
  }
}
