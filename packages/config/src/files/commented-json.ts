import { InputError, isJsonObject, type Json, messageOf, parseExactly, quote } from "@tercet/base";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { IsTextAt } from "./structured.ts";

interface ReadingRules {
  isTextAt: IsTextAt;
  /** Anywhere else, a repeated key is an error. */
  mayRepeatAt(path: string[]): boolean;
}

/**
 * Parses JSON as editors write it, with comments and trailing commas. An error gives a line's number and not its text,
 * since such files often hold tokens.
 */
export function parseCommentedJson(
  text: string,
  name: string,
  { isTextAt, mayRepeatAt }: ReadingRules,
): Json | undefined {
  const refuse = (offset: number, problem: string) => {
    throw new Error(`line ${text.slice(0, offset).split("\n").length} ${problem}`);
  };

  function valueOfNode({ type, value, children = [], offset, length }: Node, path: string[]): Json {
    const source = () => text.slice(offset, offset + length);
    if (type === "number" || type === "boolean") return isTextAt(path) ? source() : parseExactly(source());
    if (type === "array") return children.map((item, index) => valueOfNode(item, [...path, String(index)]));
    if (type !== "object") return value;
    const fields = new Map<string, Json>();
    for (const { children: [key, item] = [] } of children) {
      if (!key || !item) continue;
      if (fields.has(key.value) && !mayRepeatAt([...path, key.value]))
        refuse(key.offset, `repeats the key ${quote(key.value)}; keep one`);
      fields.set(key.value, valueOfNode(item, [...path, key.value]));
    }
    return Object.fromEntries(fields);
  }

  try {
    const flaws: ParseError[] = [];
    const root = parseTree(text, flaws, { allowTrailingComma: true, allowEmptyContent: true });
    const [flaw] = flaws;
    if (flaw) refuse(flaw.offset, `has a mistake: ${inWords(printParseErrorCode(flaw.error))}`);
    const value = root && valueOfNode(root, []);
    // It tells an editor what the file is, and says nothing to us.
    if (isJsonObject(value)) delete value.$schema;
    return value;
  } catch (error) {
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    throw new InputError(`${name} is not valid JSON: ${cause}.`);
  }
}

const inWords = (code: string) => code.replace(/\B[A-Z]/g, " $&").toLowerCase();
