import { ExactNumber, InputError, isJsonObject, messageOf, wouldBeRounded } from "@tercet/base";
import { type Document, isMap, isScalar, isSeq, type Node, parseDocument, visit } from "yaml";
import { expandAliases } from "./yaml-aliases.ts";

/** Whether a number or a switch at this path is read as the text that it is written with. */
export type IsTextAt = (path: string[]) => boolean;

/** Parses YAML, or JSON when the name ends in `.json`. A repeated key is an error in both. */
export function parseStructured(text: string, name: string, isTextAt?: IsTextAt): unknown {
  const json = /\.json$/i.test(name);
  const document = parseDocument(text, {
    schema: json ? "json" : "core",
    merge: !json,
    // Tags such as `!!set` give values that JSON cannot hold, and that would silently become something else.
    resolveKnownTags: false,
    logLevel: "error",
  });
  const [flaw] = [...document.errors, ...document.warnings];
  try {
    if (isTextAt) keepWrittenText(document.contents, [], isTextAt);
    correctMisreadings(document, text);
    if (flaw?.code === "MULTIPLE_DOCS") throw new Error("it holds several documents; keep one");
    if (flaw) throw flaw;
    expandAliases(document, (alias) => lineOf(alias, text));
    const value: unknown = document.toJS();
    // It tells an editor what the file is, and says nothing to us.
    if (isJsonObject(value)) delete value.$schema;
    return value;
  } catch (error) {
    throw new InputError(`${name} is not valid ${json ? "JSON" : "YAML"}: ${messageOf(error).trimEnd()}`);
  }
}

const lineOf = ({ range }: Node, text: string) => text.slice(0, range?.[0]).split("\n").length;

function keepWrittenText(node: unknown, path: string[], isTextAt: IsTextAt): void {
  if (isMap(node))
    for (const { key, value } of node.items) keepWrittenText(value, [...path, String(key)], isTextAt);
  if (isSeq(node))
    for (const [index, item] of node.items.entries())
      keepWrittenText(item, [...path, String(index)], isTextAt);
  if (isScalar(node) && ["number", "boolean"].includes(typeof node.value) && isTextAt(path))
    Object.assign(node, { value: node.source, type: "QUOTE_DOUBLE" });
}

/** YAML reads these without complaint, and not as their writer meant. A long number is kept whole, and the rest are refused. */
function correctMisreadings(document: Document, text: string): void {
  visit(document, {
    Scalar(place, scalar) {
      const { type, value, source = "" } = scalar;
      if (type !== "PLAIN") return;
      const refuse = (problem: string) => {
        throw new Error(`line ${lineOf(scalar, text)} ${problem}`);
      };
      if (/(^-?|:)\u00a0/.test(source))
        refuse("has a no-break space; type an ordinary one, or quote the text");
      if (/^(0|\+)\d+$/.test(source))
        refuse(`has ${source}, which would be read as ${Number(source)}; put it in quotes`);
      if (typeof value !== "number" || !/^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(source) || !wouldBeRounded(source))
        return;
      scalar.value = place === "key" ? source : new ExactNumber(source);
    },
  });
}
