/** A word in small letters or in capitals, or with one capital at its start. */
const WORD = /^([A-Z]?[a-z]+|[A-Z]+)$/;
/** No word has this, and most random strings of letters do. */
const UNPRONOUNCEABLE = /[^aeiouy]{5}/i;

const isWord = (text: string) => WORD.test(text) && !UNPRONOUNCEABLE.test(text);

/**
 * Whether a secret could be ordinary text, as `postgres`, `test_db`, `admin1` and `1234` could. This depends only on the
 * value, so that the critic and a saved recording treat a secret as the executor did.
 */
export function isWeakSecret(value: string): boolean {
  if (/^\d+$/.test(value))
    return value.length <= 6 || "01234567890".includes(value) || /^(.)\1+$/.test(value);
  if (/^[a-z\d]{1,5}$/.test(value)) return true;
  if (value.length <= 8 && isWord(value.replace(/\d{1,3}$/, ""))) return true;
  const words = value.split(/[_.-]/);
  return words.every(isWord) && value.length < (words.length === 1 ? 16 : 12);
}

const PASSWORD_NAME = String.raw`pass(?:word|wd|phrase)s?(?:[_-]?(?:\d{1,2}|prod|production|staging|dev|test|local))?`;
const CREDENTIAL_NAME = `(?:${PASSWORD_NAME}|secret|token|credentials?|authorization|cookie|(?:api|access|secret|private|[_-])key|(?:(?<![a-z])|db|pg|user|admin|root)(?:pass|pwd?|pin|auth))`;
/** JSON may stand in a string of JSON, with its quotes escaped. */
const QUOTE = String.raw`(?:\\{0,3}["'\x60])`;
const SPACE = String.raw`(?:\s|\\{1,2}[nrt]){0,40}`;
const EQUALS = String.raw`${QUOTE}?\]?[ \t]{0,40}(?:[=:]|=>|[:?]=|%3D)[ \t]{0,40}${QUOTE}?`;
/** The value goes on in `postgres.js`, `postgres-data` and `postgres()`, so there it is another value. */
const VALUE_END = String.raw`(?![.@:/-]\w|:/|[(/])`;
const LINE_END = String.raw`[ \t]{0,40}(?:$|[\r\n"]|\\)`;

/** What stands before a credential, and what stands after it. */
const CREDENTIAL_PLACES: [before: string, after: string][] = [
  // user:VALUE@host. A package's version, an email address and a line of grep's output look much the same.
  [String.raw`[\w/%.-](?<!\b(?:mailto|npm|jsr|sips?)|:\d+)(?::|%3A)`, "@|%40"],
  [`${CREDENTIAL_NAME}${EQUALS}(?:(?:Basic|Token) )?`, VALUE_END],
  // A variable of Kubernetes or Terraform, a fallback of the shell, and YAML's value on a line of its own.
  [String.raw`${CREDENTIAL_NAME}(?:[\s\d"',→+{-]|\\[nrt"]){1,60}(?:value|default)${EQUALS}`, VALUE_END],
  [`${CREDENTIAL_NAME}:?-`, "\\}"],
  [`${PASSWORD_NAME}:${SPACE}[ \\t]`, LINE_END],
  // In code: a fallback, a comparison, a declaration with a type, a setter, and a user with a password.
  [String.raw`${CREDENTIAL_NAME}${QUOTE}?[)\]]? ?(?:\|\||\?\?| or|[=!]==?|: ?\w{1,20} ?=) ?${QUOTE}`, QUOTE],
  [String.raw`(?:(?:set|with|\.)_?${PASSWORD_NAME}|SecretStr)\(${QUOTE}`, QUOTE],
  [String.raw`auth ?= ?\([^(),]{1,60}, ?${QUOTE}`, QUOTE],
  // A row of a table, and a label in Markdown.
  [
    String.raw`${PASSWORD_NAME}[*\x60]{0,2} {0,40}[|│\t] {0,40}\x60?`,
    String.raw`\x60? {0,40}[|│\t]|${LINE_END}`,
  ],
  [String.raw`${PASSWORD_NAME}(?::\*\*|\*\*:) \x60?`, VALUE_END],
  // A flag, on a command line or in a list, and the second argument of a call such as getenv.
  [String.raw`--[\w-]{0,40}${CREDENTIAL_NAME} +${QUOTE}?`, VALUE_END],
  [String.raw`(?:--|[([]${QUOTE})[\w-]{0,40}${CREDENTIAL_NAME}${QUOTE},${SPACE}${QUOTE}`, QUOTE],
  [String.raw`(?:\s-u|--user)[ =]${QUOTE}?[\w.@-]{1,60}:`, VALUE_END],
  [String.raw`\b(?:mysql|mariadb)[^\n]{0,120} -p`, VALUE_END],
  [
    String.raw`\b(?:(?:mongo\w{0,7}|sshpass|sqlcmd|docker login)[^\n]{0,120} -p|redis-cli[^\n]{0,120} -a) ${QUOTE}?`,
    VALUE_END,
  ],
  [String.raw`\bBearer `, VALUE_END],
  [`<(?!/)[^<>]{0,80}${CREDENTIAL_NAME}${QUOTE}?>`, "<"],
  // SQL, and sentences.
  [`(?:${CREDENTIAL_NAME}|identified by) ${QUOTE}`, QUOTE],
  [`${CREDENTIAL_NAME} is:? ${QUOTE}?`, VALUE_END],
  // The files .netrc, redis.conf and .pgpass.
  ["(?:password|requirepass) ", LINE_END],
  [String.raw`[\w*]:(?:\d{2,5}|\*):[\w*-]{1,60}:[\w*-]{1,60}:`, LINE_END],
];

const AT_CREDENTIAL = new RegExp(
  CREDENTIAL_PLACES.map(([before, after]) => `(?<=${before})\\0(?=${after})`).join("|"),
  "iy",
);
const AFTER_NAME = new RegExp(`${EQUALS}$`);
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours start with this character
const COLOUR = /\x1b\[[\d;]{0,20}m/g;
/** In characters of UTF-16, which are two bytes each. */
const CONTEXT_LENGTH = 320;

/** Whether this part of a text stands where a credential does, or is given as the value of `name`. */
export function standsAsCredential(
  text: string,
  { start, end, name }: { start: number; end: number; name: string },
): boolean {
  // Without its NULs, UTF-16 reads as any other text does.
  const [before = "", after = ""] = [
    text.slice(Math.max(0, start - CONTEXT_LENGTH), start),
    text.slice(end, end + CONTEXT_LENGTH),
  ].map((part) => part.replaceAll("\0", "").replace(COLOUR, "").replaceAll("&quot;", '"'));
  AT_CREDENTIAL.lastIndex = before.length;
  if (AT_CREDENTIAL.test(`${before}\0${after}`)) return true;
  const nameAt = before.lastIndexOf(name);
  return nameAt >= 0 && before.slice(nameAt + name.length).search(AFTER_NAME) === 0;
}
