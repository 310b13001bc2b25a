import type { ContentBlock } from "@modelcontextprotocol/client";
import {
  asText,
  canonicalJson,
  isEmpty,
  isJsonObject,
  isListOrObject,
  isNestedBeyond,
  type Json,
  parseExactly,
  tryParseJson,
} from "@tercet/base";
import { MAX_SCHEMA_DEPTH } from "@tercet/matching";

/** The server SDKs put a result that is not an object under one of these keys. */
const WRAPPER_KEYS = ["result", "content"];
/** A shorter string costs less to repeat than to look up. */
const SHORTEST_STRING_SHOWN_ONCE = 200;

/** Returns what a result's structured content adds to its blocks, or `undefined` if the blocks say it all. */
export function findUnshownContent(structured: Json, blocks: ContentBlock[]): Json | undefined {
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
  if (blocks.every((block) => block.type === "text" && !block.text.trim())) return structured;
  if (isEmpty(structured) || isRepeatedIn(texts, structured)) return undefined;
  const shown = new Set(blocks.map(payloadOf).filter(({ length }) => length >= SHORTEST_STRING_SHOWN_ONCE));
  if (shown.size === 0) return structured;
  return parseExactly(
    JSON.stringify(structured, (_key, value) => (shown.has(value) ? "[given above]" : value)),
  );
}

function isRepeatedIn(texts: string[], structured: Json): boolean {
  const spellings = isListOrObject(structured) ? [JSON.stringify(structured), asText(structured)] : [];
  if (texts.some((text) => spellings.some((json) => text.includes(json)))) return true;

  const values = texts.map((text) => {
    const value = tryParseJson(text);
    return value === undefined || isNestedBeyond(value, MAX_SCHEMA_DEPTH) ? text : value;
  });
  // The Python SDK gives each item of a list a block of its own.
  const said = new Set([...texts, texts, ...values, values].map(canonicalJson));
  const [[key = "", wrapped] = [], ...others] = isJsonObject(structured) ? Object.entries(structured) : [];
  const isWrapper = WRAPPER_KEYS.includes(key) && others.length === 0;
  return said.has(canonicalJson(structured)) || (isWrapper && said.has(canonicalJson(wrapped)));
}

function payloadOf(block: ContentBlock): string {
  if (block.type === "resource") return "text" in block.resource ? block.resource.text : block.resource.blob;
  if (block.type === "resource_link") return "";
  return block.type === "text" ? block.text : block.data;
}
