import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Environment, isJsonObject, type Json, type JsonObject, quote, valueAt } from "@tercet/base";
import { parseCommentedJson } from "../files/commented-json.ts";
import { parseStructured } from "../files/structured.ts";
import { readTextFile } from "../files/text.ts";
import { homeOf } from "../variables.ts";
import { findIntendedKey } from "./misspellings.ts";

const CLIENT_FILE_NAME =
  /^(claude_desktop_config|\.claude|\.?mcp|(cline_)?mcp_settings|mcp-config|settings)\.jsonc?$/;
/** Top-level keys that show a file to be another client's. */
const CLIENT_KEYS = [
  "servers",
  "inputs",
  "sandbox",
  "mcp",
  "mcp.servers",
  "preferences",
  "globalShortcut",
  "projects",
  "numStartups",
];
const SERVER_LISTS = [["mcpServers"], ["servers"], ["mcp", "servers"], ["mcp.servers"]];
/** An unknown key that holds one of these was meant to set rules. */
export const RULE_KEYS = ["approval", "effect", "identity", "identity_window", "confirm", "on_error"];

export const isJsonFile = (path: string) => /\.jsonc?$/i.test(path);

/** A server's variable or argument is text, so a number there keeps the digits that it was written with. */
const isServerText = (path: string[]) =>
  /^(mcp|servers|projects)/.test(path[0] ?? "") &&
  ["env", "args", "headers"].includes(path.at(-2) ?? "") &&
  // There it is a server's own name.
  !SERVER_LISTS.some((at) => at.join() === path.slice(0, -2).join());

/** VS Code allows one of its own settings, such as `editor.tabSize` or `[go]`, to be there twice. */
const isEditorSetting = ([key = ""]: string[]) => /^(?!mcp)\w+\.|^\[/.test(key);

/** Reads a config, or another client's file of servers. */
export function readConfigDocument(path: string): unknown {
  const text = readTextFile(path);
  const document = isJsonFile(path)
    ? parseCommentedJson(text, path, { isTextAt: isServerText, mayRepeatAt: isEditorSetting })
    : parseStructured(text, path, isServerText);
  return document ?? {};
}

export function isClientFile(path: string, document: JsonObject): boolean {
  return (
    isJsonFile(path) &&
    (CLIENT_FILE_NAME.test(basename(path)) || CLIENT_KEYS.some((key) => Object.hasOwn(document, key)))
  );
}

/**
 * Another client's file has keys that Tercet cannot know, and those are passed over. But a key that was meant for Tercet
 * must be refused, or a gate could be dropped in silence. In a file that has any of Tercet's sections, that is every
 * unknown key.
 */
export function findStrayKeyProblems(document: JsonObject, sections: string[]): string[] {
  const keys = Object.keys(document);
  const hasSections = keys.some((key) => key !== "mcpServers" && sections.includes(key));
  return keys.flatMap((key) => {
    if (sections.includes(key) || CLIENT_KEYS.includes(key)) return [];
    const intended = findIntendedSection(key, document[key], sections);
    const problem = `the top level has no field ${quote(key)}`;
    if (intended) return `${problem}; did you mean ${intended}?`;
    return hasSections ? `${problem}; its fields are: ${sections.join(", ")}` : [];
  });
}

function findIntendedSection(key: string, value: Json | undefined, sections: string[]): string | undefined {
  if (holdsRules(value)) return "tools";
  // A gate or a limit belongs in a blueprint.
  if (findIntendedKey(key, ["approvals", "limits"])) return "blueprints";
  return findIntendedKey(key, [...sections, "servers"]);
}

export function holdsRules(value: Json | undefined): boolean {
  return Object.values(isJsonObject(value) ? value : {}).some(
    (rule) => isJsonObject(rule) && RULE_KEYS.some((key) => Object.hasOwn(rule, key)),
  );
}

/** A file that lists servers. */
export interface ServerFile {
  path: string | undefined;
  /** What relative paths and `${workspaceFolder}` stand for. */
  folder: string;
  /** Another client's entries may have keys that Tercet does not know. */
  isClientFile: boolean;
  /** VS Code's list of the values that it asks a person for. */
  inputs: Json | undefined;
  /** Each with its path in the file. */
  lists: { at: string[]; servers: Json }[];
  /** The names that the file switches off outside their entries. */
  disabled: Json[];
}

/** `project` is the folder that Tercet is used in. A client's file for all of a user's projects starts from there. */
export function locateServersIn(
  path: string,
  document: JsonObject,
  { project, env }: { project: string; env: Environment },
): ServerFile {
  // Claude Code files a project under its folder, or under the root of its repository.
  const projectKey = [project, locateRepositoryRoot(project)].find(
    (folder) => valueAt(document, ["projects", folder]) !== undefined,
  );
  const inProject = ["projects", projectKey ?? project];
  const projectServers = valueAt(document, [...inProject, "mcpServers"]);
  const isReplaced = (name: string) => isJsonObject(projectServers) && Object.hasOwn(projectServers, name);
  const lists = SERVER_LISTS.flatMap((at) => {
    const servers = valueAt(document, at);
    if (!isJsonObject(servers)) return servers == null ? [] : { at, servers };
    return { at, servers: Object.fromEntries(Object.entries(servers).filter(([name]) => !isReplaced(name))) };
  });
  const disabled = valueAt(document, [...inProject, "disabledMcpServers"]);
  return {
    path,
    folder: startingFolderOf(path, project, homeOf(env)),
    isClientFile: true,
    inputs: document.inputs ?? valueAt(document, ["mcp", "inputs"]) ?? document["mcp.inputs"],
    lists: [
      ...lists,
      ...(projectServers ? [{ at: [...inProject, "mcpServers"], servers: projectServers }] : []),
    ],
    disabled: Array.isArray(disabled) ? disabled : [],
  };
}

function locateRepositoryRoot(start: string): string {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, ".git"))) return folder;
  return start;
}

function startingFolderOf(path: string, project: string, home: string): string {
  const folder = dirname(path);
  const isForAllProjects =
    basename(path) === ".claude.json" ||
    folder === join(home, ".cursor") ||
    /\/(\.cline|(Code[^/]*|VSCodium|Cursor|data)\/User)\//.test(path);
  if (isForAllProjects) return project;
  return [".vscode", ".cursor"].includes(basename(folder)) ? dirname(folder) : folder;
}
