import type { Program } from "@tercet/contracts";
import type { CommandFolders } from "../sandbox/command-folders.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";

/** Each program's argument for printing its version. */
const VERSION_ARGUMENTS: Record<string, string> = {
  ...Object.fromEntries(
    ["node", "npm", "pnpm", "yarn", "bun", "deno", "python", "python3", "uv", "cargo", "ruby", "php"].map(
      (name) => [name, "--version"],
    ),
  ),
  go: "version",
  java: "-version",
};

/** These are only looked for, because their version matters little or takes a second to print. */
const OTHER_PROGRAMS = [
  ...["corepack", "pip", "poetry", "pipenv", "pytest", "tox", "conda", "mvn", "gradle", "bundle", "composer"],
  ...["dotnet", "make", "just", "cmake", "gcc", "g++", "clang", "git", "rg", "jq"],
];

/** Inside a project that pins another version, these would try to download it. */
const ASKED_OUTSIDE_THE_PROJECT = ["pnpm", "yarn"];

// A version manager's shim exists even if the version that is selected lacks the program, so a program that fails is
// not listed. One that is only slow, which `timeout` reports with 124, is listed.
const FUNCTIONS = `
has() { command -v "$1" >/dev/null; }
has timeout && limit="timeout 10"
ask() { has "$1" || return; said=$($limit "$1" "$2" 2>&1); case $? in 0|124) echo "$1" $said;; esac; }
`;

const SCRIPT = [
  FUNCTIONS,
  ...Object.entries(VERSION_ARGUMENTS).map(
    ([name, argument]) =>
      `(${ASKED_OUTSIDE_THE_PROJECT.includes(name) ? "cd /; " : ""}ask ${name} ${argument}) &`,
  ),
  `for name in ${OTHER_PROGRAMS.join(" ")}; do has $name && echo $name; done; wait`,
].join("\n");

/** Lists the well-known programs that a command in these folders can start. */
export async function listPrograms(
  sandbox: Sandbox,
  { root, home, origin }: CommandFolders,
  signal: AbortSignal,
): Promise<Program[]> {
  const lines = (await sandbox.run(SCRIPT, { root, home, origin, signal })).output.split("\n");
  return [...Object.keys(VERSION_ARGUMENTS), ...OTHER_PROGRAMS].flatMap((name) => {
    const line = lines.find((line) => `${line} `.startsWith(`${name} `));
    const [version] = /\d{1,9}(\.\d{1,9}){1,2}/.exec(line?.slice(name.length) ?? "") ?? [];
    return line === undefined ? [] : [{ name, ...(version && { version }) }];
  });
}
