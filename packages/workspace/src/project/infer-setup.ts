import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Program } from "@tercet/contracts";

export interface InferredSetup {
  command: string;
  /** The file that the command was chosen from. */
  inferred_from: string;
}

/** Chooses the command that installs a project's dependencies, from the files at the top of its folder. */
export async function inferSetup(root: string, programs: Program[]): Promise<InferredSetup | undefined> {
  const hasNpm = programs.some(({ name }) => name === "npm");
  return hasNpm && existsSync(join(root, "package-lock.json"))
    ? { command: "npm ci", inferred_from: "package-lock.json" }
    : undefined;
}
