import { isEmpty, isJsonObject, type Json, type JsonObject, quote } from "@tercet/base";
import { wordsOf } from "../variables.ts";
import { holdsRules, RULE_KEYS, type ServerFile } from "./client-files.ts";
import { findIntendedKey } from "./misspellings.ts";

const STDIO_KEYS = ["command", "args", "env", "envFile", "cwd"];
const HTTP_KEYS = ["url", "headers", "oauth"];
const OWN_KEYS = [...STDIO_KEYS, ...HTTP_KEYS, "type", "disabled", "not_secret"];

const AUTO_APPROVE_KEYS = ["autoApprove", "alwaysAllow"];
/** These say how another client shows, installs or debugs a server. */
const IDLE_KEYS = [
  "name",
  "description",
  "icon",
  "version",
  "gallery",
  "dev",
  "sandbox",
  "alwaysLoad",
  "metadata",
  "remoteConfigured",
];
/** The keys that other clients write in an entry. An entry may have them wherever it stands. */
export const CLIENT_ENTRY_KEYS = [
  ...AUTO_APPROVE_KEYS,
  ...IDLE_KEYS,
  "transport",
  "transportType",
  "timeout",
  "auth",
  "headersHelper",
  "sandboxEnabled",
];

export const CLIENT_OAUTH_KEYS = new Map([
  ["clientId", "client_id"],
  ["CLIENT_ID", "client_id"],
  ["clientSecret", "client_secret"],
  ["CLIENT_SECRET", "client_secret"],
  ["callbackPort", "callback_port"],
]);
/** Cline keeps the state of its own sign-in under `oauth`. */
const CLINE_OAUTH_KEYS = [
  "tokens",
  "clientInformation",
  "codeVerifier",
  "discoveryState",
  "redirectUrl",
  "lastError",
  "lastAuthenticatedAt",
];

/** Cline counts seconds, up to an hour. Claude Code counts milliseconds. */
const LONGEST_CLINE_TIMEOUT_S = 3_600;

export interface TranslatedEntry {
  /** With Tercet's keys. A key that may be a mistake is kept, so that the check of the settings refuses it. */
  settings: JsonObject;
  timeoutMs?: number;
  /** Why Tercet cannot use this server as the other client would. */
  obstacle?: string;
  /** Each continues a sentence that starts with the server's name. */
  notes: string[];
}

/** Rewrites an entry of Claude Desktop, Claude Code, Cursor, VS Code or Cline with Tercet's keys. */
export function translateEntry(written: JsonObject, file: ServerFile): TranslatedEntry {
  const { transport, ...outer } = written;
  const entry = isJsonObject(transport) ? { ...transport, ...outer } : outer;
  const type = entry.type ?? entry.transportType ?? (isJsonObject(transport) ? undefined : transport);
  const isRemote = "url" in entry && !(type === "stdio" && "command" in entry);
  const timeoutMs = timeoutMsOf(entry.timeout, file);
  const notes: string[] = [];

  function isKept([key, value]: [string, Json]): boolean {
    if (file.isClientFile && (value === null || (key === "disabledTools" && isEmpty(value)))) return false;
    if (key === "timeout") return timeoutMs === undefined;
    if (key === "auth") return !isJsonObject(value) || "oauth" in entry;
    if (AUTO_APPROVE_KEYS.includes(key) && value && !isEmpty(value))
      notes.push(
        `has ${key}, which lifts no gate here. To let a tool run unasked, give it a rule under tools.`,
      );
    if (CLIENT_ENTRY_KEYS.includes(key) || (key === "tools" && JSON.stringify(value) === '["*"]'))
      return false;
    const isForOtherTransport = (isRemote ? STDIO_KEYS : HTTP_KEYS).includes(key);
    if (isForOtherTransport && isEmpty(value)) return false;
    const isIgnored = isForOtherTransport
      ? type !== undefined || key === "env"
      : !mayBeMeantForTercet(key, value);
    if (!file.isClientFile || !isIgnored) return true;
    notes.push(`has the key ${quote(key)}, which Tercet ignores.`);
    return false;
  }

  const settings: JsonObject = Object.fromEntries(Object.entries(entry).filter(isKept));
  if (type !== undefined) settings.type = /^streamable_?http$/i.test(String(type)) ? "http" : type;
  // VS Code writes null for a variable that the server must not have.
  if (isJsonObject(settings.env))
    settings.env = Object.fromEntries(Object.entries(settings.env).filter(([, value]) => value !== null));
  const oauth = settings.oauth ?? entry.auth;
  if (isRemote && isJsonObject(oauth)) {
    settings.oauth = translateOAuth(oauth, file, notes);
    if (isEmpty(settings.oauth) && !isEmpty(oauth)) delete settings.oauth;
  }
  return {
    settings: file.isClientFile ? withSplitCommand(settings) : settings,
    timeoutMs,
    obstacle: obstacleOf({ ...entry, type: type ?? null }),
    notes,
  };
}

/** A key about tools counts too, since ignoring a list such as `disabledTools` would offer those tools. */
function mayBeMeantForTercet(key: string, value: Json): boolean {
  const intended = findIntendedKey(key, [...OWN_KEYS, ...RULE_KEYS, "tools", "enabled"]);
  return intended !== undefined || /tools/i.test(key) || holdsRules(value);
}

function timeoutMsOf(timeout: Json | undefined, { path = "" }: ServerFile): number | undefined {
  if (typeof timeout !== "number" || timeout <= 0) return undefined;
  const isClaudeCodes = /\/\.(claude|mcp)\.json$/.test(path) && timeout >= 1_000;
  return Math.ceil(isClaudeCodes || timeout > LONGEST_CLINE_TIMEOUT_S ? timeout : timeout * 1_000);
}

function translateOAuth(oauth: JsonObject, file: ServerFile, notes: string[]): JsonObject {
  function isKept(key: string): boolean {
    if (CLINE_OAUTH_KEYS.includes(key)) return false;
    // Tercet's own keys are in snake case, so a key with a capital is another client's.
    const isTheirs = /[A-Z]/.test(key) && !findIntendedKey(key, [...CLIENT_OAUTH_KEYS.keys(), "scopes"]);
    if (!file.isClientFile || !isTheirs) return true;
    notes.push(`has the key ${quote(key)} under oauth, which Tercet ignores.`);
    return false;
  }
  return Object.fromEntries(
    Object.entries(oauth)
      .filter(([key]) => isKept(key))
      .map(([key, value]) => [
        CLIENT_OAUTH_KEYS.get(key) ?? key,
        key === "scopes" && typeof value === "string" ? value.split(" ").filter(Boolean) : value,
      ]),
  );
}

/** Cursor takes a whole command line as `command`. A path with a space in it has a slash in its first word. */
function withSplitCommand(settings: JsonObject): JsonObject {
  const { command, args = [] } = settings;
  if (typeof command !== "string" || !/^[\w.-]+ [^"']+$/.test(command) || !Array.isArray(args))
    return settings;
  const [program = "", ...words] = wordsOf(command);
  return { ...settings, command: program, args: [...words, ...args] };
}

function obstacleOf({ type, url, headersHelper, sandbox, sandboxEnabled }: JsonObject): string | undefined {
  if (sandboxEnabled === true || sandbox === true)
    return "it asks for a sandbox, and Tercet would run it without one";
  if (headersHelper) return "Tercet does not run a headersHelper, and needs headers or oauth in its place";
  if (type === "ws") return "Tercet does not connect over WebSocket";
  if (/^(unix|pipe):/.test(String(url))) return "Tercet does not connect to a socket or a pipe";
  return undefined;
}
