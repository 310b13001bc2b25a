import type { SecretPlace } from "@tercet/contracts";
import { isWeakSecret } from "./weak-secrets.ts";

/** A line of a secret that has several, such as a private key, is a secret too. */
const SHORTEST_LINE = 24;
/** Anything shorter may be part of an ordinary word or number. */
const SHORTEST_ANYWHERE = 12;
/** V8 refuses a pattern with a literal of 32,768 characters, and UTF-16 doubles a form's length. */
const LONGEST_IN_UTF16 = 16_000;

type Encoding = SecretPlace["encoding"];
type Charset = SecretPlace["charset"];

/** One way in which a secret may be written. */
export interface SecretForm extends Pick<SecretPlace, "name" | "encoding" | "charset"> {
  value: string;
  /** What is searched for. A file is searched with one character for each byte. */
  literal: string;
  /** The source of a regular expression that finds the literal. */
  pattern: string;
  /** The literal could be ordinary text, so it counts only where it stands as a credential. */
  isWeak: boolean;
}

export function writtenFormsOf(value: string, name: string): SecretForm[] {
  const forms = spellingsOf(value).flatMap(([encoding, text]) =>
    charsetsOf(text).map((charset) => {
      const literal = inCharset(text, charset);
      const escaped = literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      const isWeak = text === value && isWeakSecret(value);
      const pattern = text.length >= SHORTEST_ANYWHERE && !isWeak ? escaped : asWholeWord(escaped, charset);
      return { value, name, encoding, charset, literal, pattern, isWeak };
    }),
  );
  return forms.filter((form, index) => index === forms.findIndex(({ literal }) => literal === form.literal));
}

/** With one character for each byte. `latin1` leaves the text as it is, which is also how a string holds it. */
export function inCharset(text: string, charset: Charset): string {
  if (charset === "latin1") return text;
  const bytes = charset === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, charset);
  return bytes.toString("latin1");
}

function charsetsOf(text: string): Charset[] {
  return text.length > LONGEST_IN_UTF16 ? ["utf8", "latin1"] : ["utf8", "latin1", "utf16le", "utf16be"];
}

/** As it is, and as tools commonly write it. Languages differ in what they escape for JSON and for a URL. */
function spellingsOf(value: string): [Encoding, string][] {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  const hexOf = (character: string) => character.charCodeAt(0).toString(16);
  const asciiJson = escaped(value).replace(/[^ -~]/g, (one) => `\\u${hexOf(one).padStart(4, "0")}`);
  const url = encodeURIComponent(value.toWellFormed());
  const lines = value.split(/\r?\n/).filter((line) => line.length >= SHORTEST_LINE);
  return [
    ["plain", value],
    ["json", escaped(value)],
    ["json", asciiJson],
    ["json", asciiJson.replaceAll("/", "\\/")],
    ["json_in_json", escaped(escaped(value))],
    ["url", url],
    ["url", url.replace(/[!'()*]/g, (one) => `%${hexOf(one).toUpperCase()}`)],
    ["base64", Buffer.from(value).toString("base64").replace(/=+$/, "")],
    ...lines.map((line): [Encoding, string] => ["one_line", line]),
  ];
}

function asWholeWord(pattern: string, charset: Charset): string {
  const unit = (one: string) =>
    charset === "utf16le" ? `${one}\\0` : charset === "utf16be" ? `\\0${one}` : one;
  const [word, backslash, percent] = [unit("\\w"), unit("\\\\"), unit("%")];
  const flag = `${unit("\\s")}${unit("-")}(?=${unit("p")})`;
  const colour = `${unit("[[;]")}(?:${unit("\\d")}){1,3}(?=${unit("m")})`;
  // The end of an escape, such as \n, %3D or a terminal's colour, is no part of a word. Nor is the -p before a password
  // of MySQL.
  return `(?<!(?<!${backslash}|${percent}${word}|${flag}|${colour})${word})${pattern}(?!${word})`;
}
