export { type Environment, parseEnvironment, wholeNumberText } from "./environment.ts";
export { check, checkStoredValue, problemAt } from "./errors/check.ts";
export { errorCodeOf } from "./errors/error-code.ts";
export {
  type Checked,
  formatProblems,
  InputError,
  throwIfProblems,
  valueOrThrow,
} from "./errors/input-error.ts";
export { messageOf } from "./errors/message-of.ts";
export { unlessUnreadable } from "./errors/unless-unreadable.ts";
export { inGroups } from "./in-groups.ts";
export { ExactNumber, wouldBeRounded } from "./json/exact-numbers.ts";
export { hashOf, sha256 } from "./json/hash.ts";
export {
  asText,
  canonicalJson,
  findUnsafeJson,
  isEmpty,
  isJsonObject,
  isListOrObject,
  isNestedBeyond,
  Json,
  JsonObject,
  leavesOf,
  OUTPUT_KEY,
} from "./json/json.ts";
export { jsonSchemaOptions } from "./json/json-schema-options.ts";
export { mayNeedExactNumbers, parseExactly, roundedCopy, tryParseJson } from "./json/parse.ts";
export {
  escapePointerToken,
  fillReferences,
  pathOfArgument,
  pointersIn,
  pointerTokensOf,
  referencesIn,
  valueAt,
} from "./json/pointer.ts";
export { parseStrictJson } from "./json/strict-json.ts";
export { probeHasExited } from "./processes.ts";
export { bearerTokenIn, isSameSecret } from "./text/bearer-token.ts";
export { decodeText, markedEncodingOf } from "./text/decode.ts";
export { escapeControlCharacters, toVisibleJson } from "./text/escape.ts";
export { excerpt, excerptOfEnds, quote } from "./text/excerpt.ts";
export { countWithNoun, formatDollars, formatDuration, withCommas } from "./text/format.ts";
export { isLoopbackName } from "./text/loopback.ts";
export { isDateTime } from "./time/date-time.ts";
export { DAY_MS, DURATION_PATTERN, millisecondsIn, timeAfter } from "./time/durations.ts";
export {
  forwardAbort,
  LONGEST_TIMER_MS,
  runWithSignals,
  runWithTimeLimit,
  sleep,
  whenAborted,
} from "./time/waiting.ts";
