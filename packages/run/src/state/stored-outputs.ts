import {
  findUnsafeJson,
  isJsonObject,
  isListOrObject,
  type Json,
  OUTPUT_KEY,
  tryParseJson,
  valueAt,
} from "@tercet/base";
import { StoredOutput } from "@tercet/contracts";

export function isStoredOutput(value: unknown): value is StoredOutput {
  return isJsonObject(value) && OUTPUT_KEY in value && StoredOutput.safeParse(value).success;
}

/** One blob may be meant as text by one reference, and as JSON by another. */
export const keyOfOutput = (reference: StoredOutput) => `${reference[OUTPUT_KEY]} ${reference.is_text}`;

/** Every reference in a value, in order. */
export function storedOutputsIn(value: unknown, found: StoredOutput[] = []): StoredOutput[] {
  if (isStoredOutput(value)) found.push(value);
  else if (isListOrObject(value)) for (const part of Object.values(value)) storedOutputsIn(part, found);
  return found;
}

/**
 * Puts in each reference's place what it stands for, if the contents of its blob are given. Parts with no reference are
 * shared with the original. A field whose reference has a path that finds nothing is left out.
 */
export function withStoredOutputs<T>(value: T, contents: ReadonlyMap<string, Json>): T {
  const fill = (part: Json | undefined): Json | undefined => {
    if (isStoredOutput(part)) {
      const whole = contents.get(keyOfOutput(part));
      return whole === undefined ? part : fill(part.path ? partAt(parseIfJsonText(whole), part.path) : whole);
    }
    if (!isListOrObject(part)) return part;
    const entries = Object.entries(part);
    const filled = entries.map(([key, inner]) => [key, fill(inner)] as const);
    if (filled.every(([, inner], index) => inner === entries[index]?.[1])) return part;
    return Array.isArray(part)
      ? filled.map(([, inner]) => inner ?? null)
      : Object.fromEntries(filled.flatMap(([key, inner]) => (inner === undefined ? [] : [[key, inner]])));
  };
  // References stand only where any JSON may, so the type still holds.
  return contents.size === 0 ? value : (fill(value as Json) as T);
}

/** What a path reaches. If it leads into a stored output, that is a reference with the rest of the path. */
export function partAt(value: Json | undefined, path: string[]): Json | undefined {
  const [first, ...rest] = path;
  if (first === undefined) return value;
  if (isStoredOutput(value)) return { ...value, path: [...(value.path ?? []), ...path] };
  return partAt(valueAt(value, [first]), rest);
}

/** Many tools return JSON as text. What is nested too deeply stays text. */
export function parseIfJsonText(value: Json | undefined): Json | undefined {
  const parsed = typeof value === "string" ? tryParseJson(value) : undefined;
  return parsed === undefined || findUnsafeJson(parsed) ? value : parsed;
}
