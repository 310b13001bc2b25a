import type { CallToolResult } from "@modelcontextprotocol/server";
import { isJsonObject, messageOf, parseExactly } from "@tercet/base";
import { META_KEYS } from "@tercet/contracts";
import { Refusal } from "./tool.ts";

const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

/** Runs a tool's function, and turns what it returns or throws into an MCP result. */
export async function resultOfCalling(run: () => unknown): Promise<CallToolResult> {
  let value: unknown;
  try {
    value = await run();
  } catch (error) {
    if (error instanceof Refusal)
      return { ...textResult(error.message), isError: true, _meta: { [META_KEYS.notMade]: true } };
    // An error that is passed on from another MCP server may read like this server's own refusal of the arguments,
    // which would count as not made. With these words before it, it cannot.
    return { ...textResult(`The tool failed: ${messageOf(error)}`), isError: true };
  }
  try {
    return resultOfValue(value);
  } catch (error) {
    return { ...textResult(`The tool ran, but its result is not JSON: ${messageOf(error)}`), isError: true };
  }
}

function resultOfValue(value: unknown): CallToolResult {
  if (value === undefined) return textResult("Done.");
  if (typeof value === "string") return textResult(value);
  const text = JSON.stringify(value, refuseLossyValues);
  const json = parseExactly(text);
  // The older protocol wraps structured content that is not an object, and the newer one does not. Wrapped here,
  // such a value is the same over every transport.
  return { ...textResult(text), structuredContent: isJsonObject(json) ? json : { result: json } };
}

/** JSON would show each of these as an empty object or as null, and a model would believe that. */
function refuseLossyValues(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set || value instanceof Promise)
    throw new Error(`it holds a ${value.constructor.name}`);
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`it holds ${value}`);
  return value;
}
