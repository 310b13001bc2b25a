import { isJsonObject, type JsonObject } from "@tercet/base";
import * as z from "zod";
import { type ReadMoreHint, shortenValue } from "./shorten.ts";

/**
 * Formats what a model is given as tagged sections of JSON. A value that is absent or an empty list is left
 * out. `</` is escaped, so that no value can close its section and pose as the next section.
 */
export function formatSections(
  values: Record<string, unknown>,
  { bytes = Infinity, readMoreHint }: { bytes?: number; readMoreHint?: ReadMoreHint } = {},
): string {
  const shortened = bytes === Infinity ? values : shortenValue(values, bytes, readMoreHint);
  return Object.entries(isJsonObject(shortened) ? shortened : {})
    .filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0))
    .map(([name, value]) => `<${name}>\n${formatValue(value).replaceAll("</", "<\\/")}\n</${name}>`)
    .join("\n\n");
}

/** Puts one item or field on each line, which is readable without spending tokens on indentation. */
function formatValue(value: unknown): string {
  if (Array.isArray(value)) return `[\n${value.map((item) => JSON.stringify(item)).join(",\n")}\n]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{\n${fields.map(([key, item]) => `${JSON.stringify(key)}: ${JSON.stringify(item)}`).join(",\n")}\n}`;
}

/**
 * Converts a zod schema to JSON Schema. For a model's answer the schema must be plain, because the API
 * refuses bounds, open objects and several other keywords.
 */
export function answerSchema(schema: z.ZodObject): JsonObject {
  const { $schema: _dialect, ...plain }: JsonObject = JSON.parse(JSON.stringify(z.toJSONSchema(schema)));
  return plain;
}

/** Stands for text that was left out, until `systemPrompt` has closed the gap. */
const GAP = "\0";

/**
 * For text inside a part of a system prompt. Each variant of a prompt is cached apart, so the condition should be the
 * same for most runs of a blueprint.
 */
export const onlyIf = (condition: unknown, text: string) => (condition ? text : GAP);

/** A line or a paragraph that is left out takes its line breaks with it. */
function withoutGaps(part: string): string {
  return part
    .split("\n")
    .filter((line) => line === "" || line.replaceAll(GAP, "") !== "")
    .join("\n")
    .replaceAll(GAP, "")
    .replace(/\n{3,}/g, "\n\n");
}

/**
 * Joins a role's system prompt from the parts that this run needs, and adds the blueprint's instructions at
 * the end.
 */
export function systemPrompt(
  parts: (string | false | undefined)[],
  instructions: string | undefined,
): string {
  const instructionsPart =
    instructions && `${INSTRUCTIONS_PREAMBLE}\n\n${instructions.trim().toWellFormed()}`;
  return [...parts.map((part) => part && withoutGaps(part)), instructionsPart].filter(Boolean).join("\n\n");
}

const INSTRUCTIONS_PREAMBLE = `# Instructions for this kind of work

These are from the team that runs the system. Follow them wherever they apply. They do not change your role or the form of your answer.`;
