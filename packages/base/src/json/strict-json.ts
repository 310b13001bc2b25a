import type { Checked } from "../errors/input-error.ts";
import { messageOf } from "../errors/message-of.ts";
import { toVisibleJson } from "../text/escape.ts";
import { excerpt } from "../text/excerpt.ts";
import type { Json } from "./json.ts";
import { parseExactly } from "./parse.ts";

const KEY_EXCERPT = 100;

/** For JSON that a person or their program wrote. It refuses a repeated key, of which `JSON.parse` would keep the last. */
export function parseStrictJson(
  text: string,
  describeSyntaxError = (cause: string) => `it is not JSON: ${cause}`,
): Checked<Json> {
  let value: Json;
  try {
    value = parseExactly(text);
  } catch (error) {
    return { ok: false, problems: [describeSyntaxError(messageOf(error))] };
  }
  const repeated = findRepeatedKey(text);
  if (repeated === undefined) return { ok: true, value };
  return {
    ok: false,
    problems: [`${toVisibleJson(excerpt(repeated, KEY_EXCERPT))} stands twice in one object; keep one`],
  };
}

function findRepeatedKey(text: string): string | undefined {
  const open: Set<string>[] = [];
  for (const [token, string, colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (!string || !colon) continue;
    const key: string = JSON.parse(string);
    if (open.at(-1)?.has(key)) return key;
    open.at(-1)?.add(key);
  }
  return undefined;
}
