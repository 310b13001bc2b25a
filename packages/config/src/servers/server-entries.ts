import { resolve } from "node:path";
import { parseEnv } from "node:util";
import {
  canonicalJson,
  check,
  type Environment,
  InputError,
  isJsonObject,
  Json,
  JsonObject,
  quote,
  throwIfProblems,
  valueOrThrow,
} from "@tercet/base";
import { Text, WORKSPACE_SERVER } from "@tercet/contracts";
import * as z from "zod";
import { type Config, parseConfigSection, SECTION_NAMES } from "../config-file.ts";
import { readTextFile } from "../files/text.ts";
import { expandHome, textWithVariables } from "../variables.ts";
import { type TranslatedEntry, translateEntry } from "./client-entries.ts";
import {
  findStrayKeyProblems,
  locateServersIn,
  readConfigDocument,
  type ServerFile,
} from "./client-files.ts";
import { replaceEditorVariables, withOwnVariablesInArgs } from "./editor-variables.ts";
import { serverNameOf } from "./server-names.ts";

/** A server with Tercet's keys. Its settings are not checked yet, and still have the environment's variables. */
export interface ServerEntry extends TranslatedEntry {
  /** What its tools' names start with. */
  name: string;
  writtenName: string;
  written: JsonObject;
  file: ServerFile;
  /** Its path in the file. */
  at: string[];
  /** Set on an entry that was meant to change another file's server, and found none. */
  warning?: string;
}

/** Told of a file that cannot be used, with the reason. If it returns, the file is passed over. */
export type OnUnusableFile = (error: InputError, file: string) => void;

const refuseFile: OnUnusableFile = (error) => {
  throw error;
};

export const McpFiles = z.union([Text, z.array(Text)], { error: "must be a path, or a list of paths" });

/** What an entry of the config may change in a server of another client's file. */
const AMENDABLE_KEYS = ["disabled", "not_secret", "oauth"];

const isAmendment = ({ written }: ServerEntry) =>
  Object.keys(written).every((key) => AMENDABLE_KEYS.includes(key));

export const isWorkspaceName = (name: string) => name.split("__")[0] === WORKSPACE_SERVER;

/** The config's own servers, and then those of each file that it names. Two of them may have one name. */
export function readServerEntries(config: Config, env: Environment, onUnusable = refuseFile): ServerEntry[] {
  const read = (file: string, readEntries: () => ServerEntry[]) =>
    attempt(file, readEntries, onUnusable) ?? [];
  const own = read("the config's mcpServers", () => entriesOf(ownServersOf(config, env), env));
  const named = locateNamedFiles(config, env, onUnusable).flatMap((path) =>
    read(`the file ${path}`, () => entriesOf(readNamedFile(path, config, env), env)),
  );

  const amendments = named.length > 0 ? own.filter(isAmendment) : [];
  // A misspelt name must not leave a server enabled in silence. An error would stop Tercet when the editor drops one.
  const names = [...new Set(named.map(({ name }) => name))];
  for (const entry of amendments.filter(({ name }) => !names.includes(name)))
    entry.warning = `The entry ${entry.at.join(".")} changes nothing: no file under mcpFiles has that server. They have: ${names.join(", ")}.`;
  const amended = named.map((entry) => {
    const changes = amendments.filter(({ name }) => name === entry.name).map(({ settings }) => settings);
    return { ...entry, settings: Object.assign({}, entry.settings, ...changes) };
  });
  return [...own.filter((entry) => !amendments.includes(entry) || entry.warning), ...amended];
}

function attempt<T>(file: string, read: () => T, onUnusable: OnUnusableFile): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    onUnusable(error, file);
    return undefined;
  }
}

function ownServersOf({ path, folder, sections, clientDocument }: Config, env: Environment): ServerFile {
  if (path && clientDocument) return locateServersIn(path, clientDocument, { project: process.cwd(), env });
  const lists = [{ at: ["mcpServers"], servers: sections.mcpServers ?? {} }];
  return { path, folder, isClientFile: false, inputs: undefined, lists, disabled: [] };
}

/** The paths under `mcpFiles`. */
export function locateNamedFiles(config: Config, env: Environment, onUnusable = refuseFile): string[] {
  const locate = () => {
    const written = [
      parseConfigSection(config, ["mcpFiles"], McpFiles, config.sections.mcpFiles ?? []),
    ].flat();
    const paths = replaceEditorVariables(written, ownServersOf(config, env), env);
    return parseConfigSection(config, ["mcpFiles"], z.array(textWithVariables(env)), paths);
  };
  const paths = attempt("a variable of mcpFiles", locate, onUnusable) ?? [];
  return [...new Set(paths.map((path) => resolve(config.folder, expandHome(path, env))))];
}

function readNamedFile(path: string, config: Config, env: Environment): ServerFile {
  const document = readConfigDocument(path);
  if (!isJsonObject(document))
    throw new InputError(`${path} must hold an object, with mcpServers or servers.`);
  const problems = [
    ...SECTION_NAMES.filter((key) => key !== "mcpServers" && Object.hasOwn(document, key)).map(
      (key) => `${key} is not read from a file under mcpFiles; move it to ${config.path}`,
    ),
    ...findStrayKeyProblems(document, SECTION_NAMES),
  ];
  throwIfProblems(problems, path);
  return locateServersIn(path, document, { project: config.folder, env });
}

function entriesOf(file: ServerFile, env: Environment): ServerEntry[] {
  const checked = <T>(schema: z.ZodType<T>, value: Json, at: string[]) =>
    valueOrThrow(check(schema, value, at), file.path ?? "The config");
  return file.lists.flatMap(({ at: listAt, servers }) =>
    Object.entries(checked(z.record(Text, Json), servers, listAt)).map(([writtenName, value]) => {
      const at = [...listAt, writtenName];
      const written = checked(JsonObject, value, at);
      const { settings, ...translated } = translateEntry(written, file);
      if (file.disabled.includes(writtenName)) settings.disabled = true;
      const name = serverNameOf(writtenName);
      if (file.isClientFile && isWorkspaceName(name))
        translated.obstacle ??= "it has the name of the built-in workspace tools, and needs another";
      return {
        ...translated,
        settings: JsonObject.parse(
          replaceEditorVariables(withOwnVariablesInArgs(settings, file, env), file, env),
        ),
        name,
        writtenName,
        written,
        file,
        at,
      };
    }),
  );
}

export const isInUse = ({ settings, obstacle, warning }: ServerEntry) =>
  settings.disabled !== true && !obstacle && !warning;

/** The servers to connect to. A server that two files define in the same way counts once. */
export function serversInUse(entries: ServerEntry[]): ServerEntry[] {
  const byName = new Map<string, ServerEntry>();
  const definitionOf = ({
    writtenName,
    settings: { type, disabled: _disabled, ...settings },
    file,
  }: ServerEntry) => canonicalJson([writtenName, settings, type === "sse", "url" in settings || file.folder]);
  const describe = ({ writtenName, file }: ServerEntry) => `${quote(writtenName)} in ${file.path}`;
  for (const entry of entries.filter(isInUse)) {
    const earlier = byName.get(entry.name) ?? entry;
    if (definitionOf(earlier) !== definitionOf(entry))
      throw new InputError(
        `The servers ${describe(earlier)} and ${describe(entry)} would both have tools named ${entry.name}__<tool>. Rename or disable one of them.`,
      );
    byName.set(entry.name, earlier);
  }
  return [...byName.values()];
}

/** Absent if the server has no `envFile`. */
export function locateEnvFile({ settings, file, at }: ServerEntry, env: Environment): string | undefined {
  const checked = check(textWithVariables(env).pipe(Text).optional(), settings.envFile, [...at, "envFile"]);
  const path = valueOrThrow(checked, file.path ?? "The config");
  return path && resolve(file.folder, expandHome(path, env));
}

export function readEnvFile(
  entry: ServerEntry,
  env: Environment,
  onUnusable = refuseFile,
): Record<string, string> {
  const read = () => {
    const path = locateEnvFile(entry, env);
    return z.record(z.string(), z.string()).parse(path ? parseEnv(readTextFile(path)) : {});
  };
  return attempt(`the envFile of ${entry.name}`, read, onUnusable) ?? {};
}

/** The files besides the config that hold servers' settings, as far as this environment can find them. */
export function locateServerFiles(config: Config, env: Environment): string[] {
  const passOver = () => {};
  const envFiles = readServerEntries(config, env, passOver).flatMap(
    (entry) => attempt("", () => locateEnvFile(entry, env), passOver) ?? [],
  );
  return [...locateNamedFiles(config, env, passOver), ...envFiles];
}

/** For comparing the configs of two executors. It has no secret from a variable, and no path of this machine. */
export function readWrittenServers(config: Config, env: Environment): JsonObject {
  const entries = serversInUse(readServerEntries(config, env));
  return Object.fromEntries(entries.map(({ name, written }) => [name, written]));
}
