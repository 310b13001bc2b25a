import { isJsonObject, type Json, mayNeedExactNumbers, tryParseJson, valueAt } from "@tercet/base";

// The MCP client parses every message itself, and so rounds long numbers. Before the client sees a result
// that may have such a number, a copy of the result's text is put in its `_meta`. Tercet reads the fields
// that it uses from that copy.

const SOURCE_META_KEY = "tercet/source";

export function withSourceKept(text: string): string {
  const message = mayNeedExactNumbers(text) ? tryParseJson(text) : undefined;
  if (Array.isArray(message))
    return `[${message.map((batchedMessage) => withSourceKept(JSON.stringify(batchedMessage))).join(",")}]`;
  if (!isJsonObject(message) || !isJsonObject(message.result)) return text;
  const { _meta, ...result } = message.result;
  const meta = { ...(isJsonObject(_meta) && _meta), [SOURCE_META_KEY]: JSON.stringify(result) };
  return JSON.stringify({ ...message, result: { ...result, _meta: meta } });
}

/** Returns one field of a result, with its numbers exactly as the server wrote them. */
export function exactField(result: Record<string, unknown>, field: string): Json | undefined {
  const source = isJsonObject(result._meta) ? result._meta[SOURCE_META_KEY] : undefined;
  return valueAt(
    tryParseJson(typeof source === "string" ? source : JSON.stringify({ [field]: result[field] })),
    [field],
  );
}
