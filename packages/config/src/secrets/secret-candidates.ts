import { existsSync } from "node:fs";
import { unescape as decodePercent } from "node:querystring";
import { type Environment, isJsonObject, type Json, type JsonObject, valueAt } from "@tercet/base";
import { escapeVariables, textWithVariables, VARIABLE_REFERENCE, wordsOf } from "../variables.ts";

const PASSWORD_NAME = /(secret|pass(word|wd|phrase)?)s?$/i;
const KEY_NAME = /(key|token|credentials?|auth(orization)?|cookie|signature|dsn|[_-]pat)s?$/i;
export const PATH = /^(~|\.{0,2})\/[\w .@/-]*$/;
const SWITCH = /^(true|false|none|null|enabled|disabled)$/i;
const SCHEME = /^(Bearer|Basic|Token) +/i;
/** `NAME=value`, `Name: value` or a field of JSON, anywhere in a text. */
const PAIR = /([\w-]+)(?=["']? *[=:] *["']?((?:Bearer |Basic |Token )?[^\s"'&;,]+))/gi;
/** The `user:password@` of an address. Go's MySQL driver writes no scheme before it. */
const LOGIN = /(?<=:\/\/)[^\s/?#"]*@|(?<![^\s="])[^\s/?#"=]+@(?=tcp\()/g;
export const SHORTEST_PASSWORD = 4;
export const withoutScheme = (value: string) => value.trimStart().replace(SCHEME, "").trimEnd();

export const isNameOfSecret = (name: string) => PASSWORD_NAME.test(name) || KEY_NAME.test(name);

/**
 * The less a name suggests a secret, the more its value must look like one, because hiding an ordinary setting would
 * garble results.
 */
export function probeIsSecret(name: string, value: string, { mayGuess }: { mayGuess: boolean }): boolean {
  const isNamed = isNameOfSecret(name);
  // A key in base64 may start with a slash, but it has no dot.
  const isPath = PATH.test(value) && (!isNamed || value.includes(".") || existsSync(value));
  if (isPath || SWITCH.test(value)) return false;
  // PWD is a password in a connection string, and the working folder in a shell.
  const isPassword = PASSWORD_NAME.test(name) || (/pwd$/i.test(name) && !value.startsWith("/"));
  if (isPassword) return value.length >= SHORTEST_PASSWORD;
  if (KEY_NAME.test(name) && /\D/.test(value)) return value.length >= 6;
  return (isNamed || mayGuess) && value.length >= 12;
}

export const entriesOf = (part: Json | undefined) => Object.entries(isJsonObject(part) ? part : {});

/** As for curl, a proxy's address may leave out its scheme. */
export function proxyPasswordsIn(address: string): string[] {
  return passwordsIn(address.includes("://") ? address : `http://${address}`).filter(
    (password) => password.length >= SHORTEST_PASSWORD,
  );
}

/**
 * The password of each address in a text, as it is written there and as it is meant. An address may stand after `NAME=`
 * or `jdbc:`, or list several hosts, and then only its login can be parsed.
 */
function passwordsIn(text: string): string[] {
  const logins = [...text.matchAll(LOGIN)].map(([login]) => `any://${login}host`);
  return [text, ...logins].flatMap((address) => {
    const password = URL.parse(address)?.password;
    return password ? [password, decodePercent(password)] : [];
  });
}

interface NamedSetting {
  name: string;
  value: string;
  /** Whether a long value is taken for a secret, whatever its name. */
  mayGuess: boolean;
}

/** As they are written, with their variables. An argument is named by the flag before it. */
export function settingsOf({ env, headers, url, command, args, oauth, envFile }: JsonObject): NamedSetting[] {
  const others = { url: url ?? "", client_secret: valueAt(oauth, ["client_secret"]) ?? "" };
  const tables = [env, headers, others].filter(isJsonObject).flatMap(Object.entries<Json>);
  // A whole command line may stand as the command, and the error of starting it quotes that.
  const [, ...inCommand] = wordsOf(typeof command === "string" ? command : "");
  const words = [...inCommand, ...(Array.isArray(args) ? args : []).map(String)];
  return [
    ...tables.map(([name, value]) => ({ name, value: String(value), mayGuess: true })),
    ...entriesOf(envFile).map(([name, value]) => ({
      name,
      value: escapeVariables(String(value)),
      mayGuess: false,
    })),
    ...words.map((word, index) => {
      const [, flag = words[index - 1] ?? "", value = word] = /^(--?[\w-]+)=(.*)$/s.exec(word) ?? [];
      return { name: /^-[\w-]+$/.test(flag) && !value.startsWith("--") ? flag : "", value, mayGuess: false };
    }),
  ];
}

/** The setting itself, each variable in it, and whatever has a name inside it. */
export function candidatesIn(
  { name, value: written, mayGuess }: NamedSetting,
  env: Environment,
): NamedSetting[] {
  const value = textWithVariables(env).safeParse(written).data ?? "";
  const pairs = [
    [name, value],
    ...passwordsIn(value).map((password) => ["password", password]),
    ...(URL.parse(value)?.searchParams ?? []),
    ...[...value.matchAll(PAIR)].map((match) => match.slice(1)),
  ];
  return [
    ...pairs.map(([name = "", value = ""]) => ({ name, value, mayGuess: false })),
    ...[...written.matchAll(VARIABLE_REFERENCE)].map(([, name = "", fallback = ""]) => {
      const set = Object.hasOwn(env, name) && env[name];
      return set ? { name, value: set, mayGuess } : { name, value: fallback, mayGuess: false };
    }),
  ];
}
