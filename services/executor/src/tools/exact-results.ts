import { isJsonObject, type Json, mayNeedExactNumbers, tryJson, valueAt } from "@tercet/contracts";

// The MCP client parses every message itself, and so rounds long numbers. A result that has one is therefore given
// a copy of its own text before the client sees it, and the parts that Tercet uses are read from that copy.

const SOURCE = "tercet/source";

export function withSourceKept(text: string): string {
  const message = mayNeedExactNumbers(text) ? tryJson(text) : undefined;
  if (Array.isArray(message))
    return `[${message.map((one) => withSourceKept(JSON.stringify(one))).join(",")}]`;
  if (!isJsonObject(message) || !isJsonObject(message.result)) return text;
  const { _meta, ...result } = message.result;
  const meta = { ...(isJsonObject(_meta) && _meta), [SOURCE]: JSON.stringify(result) };
  return JSON.stringify({ ...message, result: { ...result, _meta: meta } });
}

/** One field of a result, as the server wrote it. */
export function exactField(result: Record<string, unknown>, field: string): Json | undefined {
  const source = isJsonObject(result._meta) ? result._meta[SOURCE] : undefined;
  return valueAt(tryJson(typeof source === "string" ? source : JSON.stringify({ [field]: result[field] })), [
    field,
  ]);
}
