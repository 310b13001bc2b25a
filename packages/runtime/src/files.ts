import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  decodeUnicode,
  ExactNumber,
  InputError,
  isJsonObject,
  messageOf,
  wouldBeRounded,
} from "@tercet/contracts";
import { type Document, type Node, parseDocument, visit } from "yaml";
import { writeOutAliases } from "./yaml-aliases.ts";

export interface TextFile {
  /** With `\n` line endings and no byte-order mark. */
  text: string;
  /** Set when the encoding had to be guessed, so that the person can be told. */
  notice?: string;
}

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
};

export function readTextFile(path: string): TextFile {
  try {
    return decodeFile(readFileSync(path), path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    throw new InputError(`Cannot read ${path}: ${REASONS[code] ?? messageOf(error)}.`);
  }
}

/** The one place where a file that a person saved becomes text. */
export function decodeFile(bytes: Uint8Array, name: string): TextFile {
  const unicode = decodeUnicode(bytes);
  const text = unicode ?? decodeWestern(bytes);
  if (text === undefined) throw new InputError(`${name} is not text in a known encoding. Save it as UTF-8.`);
  return {
    // DOS tools end a file with Ctrl-Z.
    text: text.replace(/\r\n?/g, "\n").replace(/\cZ\s*$/, ""),
    notice: unicode === undefined ? `${name} is not UTF-8, and was read as Windows-1252.` : undefined,
  };
}

/** Western text has a few accents among ASCII. Other scripts, and damaged UTF-8, have runs of high bytes. */
function decodeWestern(bytes: Uint8Array): string | undefined {
  const raw = Buffer.from(bytes).toString("latin1");
  if (raw.includes("\0") || /[\x80-\xff]{4}|[\xc2\xc3][\x80-\xbf]|\xe2\x80|^\xef\xbb\xbf/.test(raw))
    return undefined;
  // Without `stream`, some Node versions decode this as Latin-1, and lose the euro sign.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true });
}

/** Parses YAML, or JSON when the name ends in `.json`. A repeated key is an error in both. */
export function parseStructured(text: string, name: string): unknown {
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
    correctMisreadings(document, text);
    if (flaw?.code === "MULTIPLE_DOCS") throw new Error("it holds several documents; keep one");
    if (flaw) throw flaw;
    writeOutAliases(document, (alias) => lineOf(alias, text));
    const value: unknown = document.toJS();
    // It tells an editor what the file is, and says nothing to us.
    if (isJsonObject(value)) delete value.$schema;
    return value;
  } catch (error) {
    throw new InputError(`${name} is not valid ${json ? "JSON" : "YAML"}: ${messageOf(error).trimEnd()}`);
  }
}

/** The nearest file of Tercet's own at this path, whether this runs from its source or from its bundle. */
export function shippedPath(path: string): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, path)) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, path);
}

const lineOf = ({ range }: Node, text: string) => text.slice(0, range?.[0]).split("\n").length;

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
