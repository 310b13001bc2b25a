import { dirname } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import type { Sandbox } from "../sandbox/sandbox.ts";
import {
  isInside,
  listProgramsOnPath,
  probeIsProgram,
  readStart,
  resolveRealPath,
} from "../toolchains/host-files.ts";
import { SYSTEM_FOLDERS } from "../toolchains/system-files.ts";

const PROGRAM_NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

const INSTALL_ADVICE =
  "Install Chromium (on Debian: apt-get install chromium fonts-liberation), or Google Chrome where Chromium is a snap, as on Ubuntu. If it is not on the PATH, give its path in workspace.chromium in the config.";

/** A snap needs the machine's own services, and so cannot start in the sandbox. */
const probeIsSnap = (program: string) =>
  program.endsWith("/snap") || readStart(program, 4096).includes("/snap/bin/");

/** The browser's program, and the folders that the sandbox must show for it. */
export function locateChromium({
  chromium,
}: WorkspaceSettings): { program: string; folders: string[] } | { problem: string } {
  const program = (chromium ? [chromium].filter(probeIsProgram) : PROGRAM_NAMES.flatMap(listProgramsOnPath))
    .flatMap((path) => resolveRealPath(path) ?? [])
    .find((path) => !probeIsSnap(path));
  if (program) {
    const isShown = SYSTEM_FOLDERS.some((folder) => isInside(program, folder));
    return { program, folders: isShown ? [] : [dirname(program)] };
  }
  const cause = chromium ? `${chromium} is no program that the sandbox can start` : "Chromium was not found";
  return { problem: `There is no browser to try pages in, because ${cause}. ${INSTALL_ADVICE}` };
}

/** Why steps can have no browser here, if they cannot. This does not start one. */
export async function findBrowserProblem(sandbox: Sandbox): Promise<string | undefined> {
  const refusal = await sandbox.probeForRefusal();
  if (refusal) return `There is no browser to try pages in. ${refusal}`;
  const chromium = locateChromium(sandbox.settings);
  return "problem" in chromium ? chromium.problem : undefined;
}
