import { isEmpty, type Json, tryParseJson, valueAt } from "@tercet/base";
import type { InferredSetup, ProjectFacts } from "./project-facts.ts";

const LOCK_FILES = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["npm-shrinkwrap.json", "npm"],
  ["package-lock.json", "npm"],
] as const;

type Manager = (typeof LOCK_FILES)[number][1];

/** The last major version of pnpm that reads each version of its lock file. */
const PNPM_FOR_LOCK_FILE: Record<string, string> = { "5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8" };
const USUAL_VERSIONS = { pnpm: "10", yarn: "1", bun: "1" };

export async function inferJavaScriptSetup(facts: ProjectFacts): Promise<InferredSetup | undefined> {
  if (!facts.names.includes("package.json")) return undefined;
  const manifest = tryParseJson(await facts.readText("package.json")) ?? null;
  const pin = findPin(manifest);
  const lock = LOCK_FILES.find(([file, name]) => facts.names.includes(file) && name === (pin?.name ?? name));
  const hasDependencies =
    facts.names.includes("pnpm-workspace.yaml") ||
    ["dependencies", "devDependencies", "workspaces"].some(
      (key) => !isEmpty(valueAt(manifest, [key]) ?? null),
    );
  if (!lock && !hasDependencies && (pin?.name ?? "npm") === "npm") return undefined;

  const inferred_from = lock?.[0] ?? "package.json";
  const manager = lock?.[1] ?? pin?.name ?? (facts.names.includes("pnpm-workspace.yaml") ? "pnpm" : "npm");
  if (manager === "npm") {
    const command = lock ? "npm ci" : "npm install --no-package-lock";
    return facts.findProgram("npm") && { command, inferred_from };
  }
  const neededVersion = pin?.version ?? findVersionForLockFile(manager, await facts.readStart(inferred_from));
  const installed = facts.findProgram(manager);
  const isUsable = installed && (!neededVersion || `${installed.version}.`.startsWith(`${neededVersion}.`));
  const version = neededVersion ?? (installed ? installed.version : undefined) ?? USUAL_VERSIONS[manager];
  const isModernYarn = manager === "yarn" && !version.match(/^[01](\.|$)/);
  const install = `${manager} install${lock ? (isModernYarn ? " --immutable" : " --frozen-lockfile") : ""}`;
  if (isUsable) return { command: install, inferred_from };
  // The manager goes in the command's own home folder, whose programs are on every later command's PATH.
  const fetchManager = facts.findProgram("npm")
    ? `npm install --global --prefix ~/.local ${isModernYarn ? "@yarnpkg/cli-dist" : manager}@${version}`
    : facts.findProgram("corepack") && manager !== "bun"
      ? `mkdir -p ~/.local/bin && corepack enable --install-directory ~/.local/bin ${manager}`
      : undefined;
  if (fetchManager) return { command: `${fetchManager} && ${install}`, inferred_from };
  return installed && { command: install, inferred_from };
}

/** Only a plain version is taken, because it becomes part of a command. */
function findPin(manifest: Json): { name: Manager; version: string } | undefined {
  const pin = valueAt(manifest, ["packageManager"]);
  const [, name, version] =
    /^(\w+)@(\d+\.\d+\.\d+(?:-[\w.]+)?)(?:\+|$)/.exec(typeof pin === "string" ? pin : "") ?? [];
  const manager = LOCK_FILES.find(([, manager]) => manager === name)?.[1];
  return manager && version ? { name: manager, version } : undefined;
}

function findVersionForLockFile(manager: Manager, lockFile: string): string | undefined {
  if (manager === "pnpm")
    return PNPM_FOR_LOCK_FILE[/^lockfileVersion: ['"]?(\d+\.\d+)/m.exec(lockFile)?.[1] ?? ""];
  const [, format] = /^__metadata:\s+version: (\d+)/m.exec(lockFile) ?? [];
  return manager === "yarn" && format ? (Number(format) >= 8 ? "4" : "3") : undefined;
}
