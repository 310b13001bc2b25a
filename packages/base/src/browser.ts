// The part that a browser can load: it imports neither zod nor any module of Node.

export { ExactNumber } from "./json/exact-numbers.ts";
export type { Json, JsonObject } from "./json/json.ts";
export { parseExactly } from "./json/parse.ts";
export { parseStrictJson } from "./json/strict-json.ts";
export { escapeControlCharacters, toVisibleJson } from "./text/escape.ts";
export { excerpt } from "./text/excerpt.ts";
export { countWithNoun, formatDollars, formatDuration } from "./text/format.ts";
export { DAY_MS } from "./time/durations.ts";
