import { readdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import type { Program } from "@tercet/contracts";
import type { CommandFolders } from "../sandbox/command-folders.ts";
import { resolveRealPath } from "../toolchains/host-files.ts";
import { locateUserToolchains } from "../toolchains/user-toolchains.ts";
import { inferJavaScriptSetup } from "./ecosystems/javascript.ts";
import { findOtherSetups } from "./ecosystems/others.ts";
import type { InferredSetup, ProjectFacts } from "./ecosystems/project-facts.ts";
import { inferPythonSetup } from "./ecosystems/python.ts";
import { readProjectText, readStartOfProjectFile } from "./read-project-text.ts";

/**
 * Chooses the command that installs a project's dependencies, from the files at the top of its folder. A project in
 * several languages gets the commands of all those whose programs exist.
 */
export async function inferSetup(
  { root, origin }: CommandFolders,
  programs: Program[],
  { isLocalStack }: WorkspaceSettings,
): Promise<InferredSetup | undefined> {
  const toolchains = isLocalStack ? locateUserToolchains(origin) : undefined;
  const folder = toolchains?.variables.VIRTUAL_ENV;
  const isInProject =
    folder && toolchains.uploaded && resolveRealPath(dirname(folder)) === toolchains.uploaded;
  const facts: ProjectFacts = {
    names: await readdir(root),
    readText: async (path) => (await readProjectText(root, path)) ?? "",
    readStart: (path) => readStartOfProjectFile(root, path),
    findProgram: (name) => programs.find((program) => program.name === name),
    activeEnvironment: toolchains?.activeEnvironment
      ? { isVirtual: folder !== undefined, folder: isInProject ? basename(folder) : undefined }
      : undefined,
  };
  const setups = [
    await inferJavaScriptSetup(facts),
    await inferPythonSetup(facts),
    ...findOtherSetups(facts),
  ].filter((setup) => setup !== undefined);
  if (setups.length === 0) return undefined;
  return {
    command: setups.map(({ command }) => command).join(" && "),
    inferred_from: setups.map(({ inferred_from }) => inferred_from).join(" and "),
  };
}
