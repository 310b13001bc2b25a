import { type Checked, decodeText, type Json, parseStrictJson } from "@tercet/base";

/** A message body as a value for `checkGoal`. A body that does not start with `{` is the goal's text. */
export function decodeGoal(body: Uint8Array): Checked<Json> {
  const text = decodeText(body)?.trim();
  if (text === undefined)
    return {
      ok: false,
      problems: ["the body is not UTF-8, nor UTF-16 with a byte order mark; send it as UTF-8"],
    };
  if (!text.startsWith("{")) return { ok: true, value: { goal: text } };
  return parseStrictJson(
    text,
    (cause) => `the body starts with { but is not JSON (${cause}); mend it, or send plain text`,
  );
}
