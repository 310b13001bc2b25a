import { basename, sep } from "node:path";
import { type Environment, isJsonObject, type Json, type JsonObject, valueAt } from "@tercet/base";
import { escapeVariables, homeOf } from "../variables.ts";
import type { ServerFile } from "./client-files.ts";

/** Rewrites the editors' own variables in every text of a value, and leaves those of the environment for later. */
export function replaceEditorVariables(value: Json, file: ServerFile, env: Environment): Json {
  if (Array.isArray(value)) return value.map((item) => replaceEditorVariables(item, file, env));
  if (isJsonObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, replaceEditorVariables(item, file, env)]),
    );
  return typeof value === "string" ? replacePlaces(replaceInputs(value, file, env), file, env) : value;
}

/**
 * Most clients pass `${NAME}` in an argument on as it is, and a server such as mcp-remote then fills it in from its own
 * `env`. The value is put in here, so that no server is sent a placeholder and a token in it is found as a secret.
 */
export function withOwnVariablesInArgs(settings: JsonObject, file: ServerFile, env: Environment): JsonObject {
  if (!Array.isArray(settings.args)) return settings;
  const replace = (written: string, name: string) => {
    const value = valueAt(settings, ["env", name]);
    return typeof value !== "string" || isSetForOwnConfig(name, file, env) ? written : value;
  };
  const args = settings.args.map((arg) =>
    typeof arg === "string" ? arg.replace(/\$\{(\w+)\}/g, replace) : arg,
  );
  return { ...settings, args };
}

/** In Tercet's own config, a variable of the environment comes before any other meaning of its name. */
const isSetForOwnConfig = (name: string, { isClientFile }: ServerFile, env: Environment) =>
  !isClientFile && Object.hasOwn(env, name);

function replacePlaces(text: string, file: ServerFile, env: Environment): string {
  const { folder } = file;
  const places = new Map([
    ["workspaceFolder", folder],
    ["workspaceRoot", folder],
    ["cwd", folder],
    ["CLAUDE_PROJECT_DIR", folder],
    ["workspaceFolderBasename", basename(folder)],
    ["userHome", homeOf(env)],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  return text.replace(/\$\{(\w+|\/)(?::-[^}]*)?\}/g, (written, name: string) => {
    const place = places.get(name);
    return place === undefined || isSetForOwnConfig(name, file, env) ? written : escapeVariables(place);
  });
}

/** A service cannot ask a person, so it reads an input from a variable. The prefix keeps a file from naming any other. */
const variableOfInput = (id: string) => `TERCET_INPUT_${id.toUpperCase().replace(/\W/g, "_")}`;

const inputsOf = ({ inputs }: ServerFile) => (Array.isArray(inputs) ? inputs : []);

function replaceInputs(text: string, file: ServerFile, env: Environment): string {
  return text.replace(/\$\{input:([^}]+)\}/g, (_written, id: string) => {
    const input = inputsOf(file).find((one) => valueAt(one, ["id"]) === id);
    const preset = valueAt(input, ["default"]);
    const variable = variableOfInput(id);
    if (typeof preset !== "string" || env[variable]) return `\${${variable}}`;
    // A fallback cannot hold a variable or a brace.
    return preset.includes("}") ? preset : `\${${variable}:-${preset}}`;
  });
}

/** The variables of the inputs that the editor would ask for as passwords. */
export function passwordVariablesOf(file: ServerFile): string[] {
  return inputsOf(file).flatMap((input) =>
    valueAt(input, ["password"]) === true ? variableOfInput(String(valueAt(input, ["id"]))) : [],
  );
}
