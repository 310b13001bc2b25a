import { excerpt, isJsonObject, tryParseJson, valueAt } from "@tercet/base";
import type { ProjectScript } from "@tercet/contracts";
import { readProjectText } from "./read-project-text.ts";

const MAX_SCRIPTS_PER_FILE = 60;
const MAX_SCRIPT_LENGTH = 300;

/** A line that starts a target of make or a recipe of just, and is no assignment. */
const TARGET_LINE = /^@?([A-Za-z][\w-]*)(?: [^:=\n]*)?:(?![:=])/gm;

type Script = Omit<ProjectScript, "file">;

function scriptsInJson(text: string): Script[] {
  const scripts = valueAt(tryParseJson(text) ?? null, ["scripts"]);
  return Object.entries(isJsonObject(scripts) ? scripts : {}).flatMap(([name, command]) =>
    typeof command === "string" ? [{ name, command }] : [],
  );
}

const targetsIn = (text: string): Script[] =>
  [...new Set([...text.matchAll(TARGET_LINE)].map(([, name = ""]) => name))].map((name) => ({ name }));

const SCRIPT_FILES = {
  "package.json": scriptsInJson,
  "composer.json": scriptsInJson,
  Makefile: targetsIn,
  justfile: targetsIn,
};

/** Reads the commands that a project has named for itself, in the files at the top of its folder. */
export async function readScripts(root: string, redact: (text: string) => string): Promise<ProjectScript[]> {
  // Half of a secret would not be recognised, so a text is redacted before it is cut.
  const shorten = (text: string) => excerpt(redact(text), MAX_SCRIPT_LENGTH);
  const scriptsByFile = Object.entries(SCRIPT_FILES).map(async ([file, findScripts]) =>
    findScripts((await readProjectText(root, file)) ?? "")
      .slice(0, MAX_SCRIPTS_PER_FILE)
      .map(({ name, command }) => ({ file, name: shorten(name), command: command && shorten(command) })),
  );
  return (await Promise.all(scriptsByFile)).flat();
}
