import type { Environment } from "@tercet/base";
import type { Config } from "../config-file.ts";
import { loadSecrets } from "./find-secrets.ts";
import { Redactor } from "./redaction.ts";

// Every repetition is bounded, since a tool's result may be megabytes of anything.

/** Not inside a word. The letter of an escape, as in `\nname`, is no part of one. */
const START = String.raw`(?<!(?<!\\)\w)(?<!\\(?=[nrt]))`;

const KEY_SHAPES = [
  String.raw`sk-[\w-]{20,300}`,
  String.raw`[sr]k_(?:live|test)_\w{10,300}`,
  String.raw`(?:gh[pousr]|github_pat|npm|whsec)_[\w+/=]{20,300}`,
  String.raw`(?:glpat|xox[abprs])-[\w-]{10,300}`,
  "A[KS]IA[A-Z0-9]{16}",
  String.raw`AIza[\w-]{35}`,
  String.raw`eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{0,2000}`,
];

const WORDS = [
  "pass(?:word|wd|phrase)s?",
  "(?<=[_-])(?:pass|pwd)",
  "secrets?(?:[_-]?key(?:[_-]base)?)?",
  "(?<!(?:page|next|continuation|sync)[_-]?)token",
  "(?:api|access|private)[_-]?keys?",
  "credentials?|authorization|cookie",
];
const NAME = `(?:${WORDS.join("|")})`;

/** JSON may stand in a string of JSON, with its quotes escaped. */
const ASSIGNED = String.raw`${NAME}(?:\\{0,3}["'])?[ \t]{0,40}[=:][ \t]{0,40}`;
const NOT_YET = String.raw`(?!\[secret)`;

const rule = (pattern: string, standIn = "$1[secret]"): [RegExp, string] => [
  new RegExp(pattern, "gi"),
  standIn,
];

const RULES: [RegExp, string][] = [
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:(?!-----).){0,20000}(?:-----END [A-Z ]{0,30}-----)?/gs,
    "[secret]",
  ],
  [new RegExp(`${START}(?:${KEY_SHAPES.join("|")})`, "g"), "[secret]"],
  rule(String.raw`(://[^\s/:@"]{0,200}:)[^\s/@"]{1,300}(?=@)`),
  [/\b([Bb]earer |Basic )(?=[a-z]{0,40}[^a-z\s.,])[\w.~+/=-]{12,4000}/g, "$1[secret]"],
  // A quoted value ends at the same quote, escaped as often.
  rule(String.raw`(${ASSIGNED}(\\{0,3}["']))${NOT_YET}(?!\2)[^\n]{0,4000}?[^\\\n](?=\2)`),
  rule(
    String.raw`(${NAME}(\\{0,3}")[ \t]{0,40}:[ \t]{0,40})(?:\d{1,100}|\[[^\]]{1,4000}\]|\{[^{}]{1,4000}\})`,
    "$1$2[secret]$2",
  ),
  rule(String.raw`(${NAME}[ \t]{0,40}:[ \t]{0,40})${NOT_YET}[^\s"'\\][^\n"\\]{0,4000}`),
  rule(
    String.raw`(${NAME}[ \t]{0,40}=[ \t]{0,40}|--[\w-]{0,40}${NAME} )${NOT_YET}[^\s"'\\=>-][^\s"\\&]{0,4000}`,
  ),
  rule(String.raw`(<[\w:-]{0,40}${NAME}>)[^<]{1,4000}`),
];

const EMAIL = new RegExp(
  String.raw`${START}[\p{L}\p{N}_][\p{L}\p{N}._%+'-]{0,63}(?:@|%40|\\{1,2}u0040)[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}`,
  "gu",
);

/** For text that leaves Tercet. It hides the config's secrets, what looks like a secret, and email addresses. */
export function loadScrubber(config: Config, env: Environment): (text: string) => string {
  const known = new Redactor(loadSecrets(config, env));
  return (text) => {
    const hidden = RULES.reduce(
      (rest, [pattern, standIn]) => rest.replace(pattern, standIn),
      known.text(text),
    );
    return /@|%40|u0040/.test(hidden) ? hidden.replace(EMAIL, "[email]") : hidden;
  };
}
