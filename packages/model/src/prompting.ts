import { isJsonObject, type JsonObject } from "@tercet/contracts";
import * as z from "zod";
import { type Remedy, shrink } from "./fitting.ts";

/**
 * Lays out what a model is given as tagged JSON, leaving out what is absent or an empty list. `</` is
 * escaped, so that no value can close its section and pose as the next.
 */
export function sections(
  values: Record<string, unknown>,
  { bytes = Infinity, remedy }: { bytes?: number; remedy?: Remedy } = {},
): string {
  const fitted = bytes === Infinity ? values : shrink(values, bytes, remedy);
  return Object.entries(isJsonObject(fitted) ? fitted : {})
    .filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0))
    .map(([name, value]) => `<${name}>\n${layOut(value).replaceAll("</", "<\\/")}\n</${name}>`)
    .join("\n\n");
}

/** One item or field a line: readable, without spending tokens on indentation. */
function layOut(value: unknown): string {
  if (Array.isArray(value)) return `[\n${value.map((item) => JSON.stringify(item)).join(",\n")}\n]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{\n${fields.map(([key, item]) => `${JSON.stringify(key)}: ${JSON.stringify(item)}`).join(",\n")}\n}`;
}

/** The API refuses bounds, open objects and more, so an answer's schema must be a plain one. */
export function answerSchema(schema: z.ZodObject): JsonObject {
  const { $schema: _dialect, ...plain }: JsonObject = JSON.parse(JSON.stringify(z.toJSONSchema(schema)));
  return plain;
}

/** A role's system prompt, with the parts that only some runs need, and then the blueprint's instructions. */
export function systemPrompt(
  parts: (string | false | undefined)[],
  instructions: string | undefined,
): string {
  const own = instructions && `${INSTRUCTIONS_LEAD}\n\n${instructions.trim().toWellFormed()}`;
  return [...parts, own].filter(Boolean).join("\n\n");
}

const INSTRUCTIONS_LEAD = `# Instructions for this kind of work

These are from the team that runs the system. Follow them wherever they apply. They do not change your role or the form of your answer.`;
