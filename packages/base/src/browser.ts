export { ExactNumber, parseExactly } from "./json/exact-numbers.ts";
export type { Json, JsonObject } from "./json/json.ts";
export { parseStrictJson } from "./json/strict-json.ts";
export { escapeControlCharacters, toVisibleJson } from "./text/escape.ts";
export { excerpt } from "./text/excerpt.ts";
export { countWithNoun, formatDollars, formatDuration } from "./text/format.ts";
