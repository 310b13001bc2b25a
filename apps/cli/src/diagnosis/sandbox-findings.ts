import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Environment, InputError } from "@tercet/base";
import type { WorkspaceSettings } from "@tercet/config";
import type { Project } from "@tercet/contracts";
import { Sandbox } from "@tercet/workspace";
import { watchForInterrupt } from "../process/interrupt-signals.ts";
import { describeAppArmorFix } from "./apparmor.ts";
import { probeBrowser } from "./browser-findings.ts";
import type { Finding } from "./finding.ts";
import { readTrialSettings, type TrialFlags, withTrialWorkspace } from "./workspace-trial.ts";

export interface DiagnosisFlags extends TrialFlags {
  workspace?: string;
}

/** Tries the sandbox and the browser of this machine, and then the folder's setup if a folder is given. */
export async function* probeSandbox(env: Environment, flags: DiagnosisFlags): AsyncIterable<Finding> {
  const { workspace } = flags;
  const { settings, setup, wantsBrowser } = readTrialSettings(env, flags);
  yield* await probeReadablePaths(settings);
  if (!settings.shell && workspace === undefined && !wantsBrowser) return;
  const sandbox = new Sandbox(settings);
  const refusal = await sandbox.probeForRefusal();
  if (refusal) {
    // Runs without a workspace need no sandbox.
    const status = workspace === undefined ? "warning" : "problem";
    return yield { check: "sandbox", status, detail: refusal, fix: describeAppArmorFix(refusal) };
  }
  yield settings.sandbox
    ? { check: "sandbox", status: "ok", detail: "Commands run under bubblewrap." }
    : {
        check: "sandbox",
        status: "warning",
        detail: "It is off, so commands have all of your files and network.",
      };
  yield await probeBrowser(sandbox, { isWanted: wantsBrowser });
  if (workspace === undefined) return;
  if (setup.command && !settings.setup)
    return yield {
      check: "setup",
      status: "problem",
      detail: "There is a setup command, and the config has workspace: { setup: false }.",
    };

  const { signal } = watchForInterrupt();
  yield* await withTrialWorkspace(workspace, { setup, sandbox, signal }, async ({ project }) => [
    checkSetup(project),
    checkPrograms(project),
  ]).catch((error: unknown): Finding[] => {
    if (signal.aborted) return [{ check: "setup", status: "problem", detail: "It was interrupted." }];
    if (error instanceof InputError) return [{ check: "setup", status: "problem", detail: error.message }];
    throw error;
  });
}

async function probeReadablePaths({ readable }: WorkspaceSettings): Promise<Finding[]> {
  const home = await realpath(homedir()).catch(() => homedir());
  const findings = readable.map(async (path): Promise<Finding> => {
    const realPath = await realpath(path).catch(() => undefined);
    const problem = { check: "readable", status: "problem" } as const;
    if (realPath === undefined)
      return {
        ...problem,
        detail: `${path} does not exist, or cannot be read.`,
        fix: "Mend workspace.readable in the config.",
      };
    if (!join(home, "/").startsWith(join(realPath, "/")))
      return { check: "readable", status: "ok", detail: path };
    return {
      ...problem,
      detail: `${path} shows your whole home folder, with its keys and tokens, to the model's commands.`,
      fix: "In workspace.readable, name only the folders that commands need, such as ~/.pyenv.",
    };
  });
  return Promise.all(findings);
}

function checkSetup({ setup }: Project): Finding {
  if (!setup) return { check: "setup", status: "ok", detail: "None is run." };
  const { ok, command, inferred_from, ending, output } = setup;
  const title = inferred_from ? `${command} (inferred from ${inferred_from})` : command;
  if (ok) return { check: "setup", status: "ok", detail: title };
  const fix = "Give another with --setup, or with workspace.setup in a blueprint.";
  return { check: "setup", status: "problem", detail: `${title} ${ending}:\n${output}`.trim(), fix };
}

function checkPrograms({ programs }: Project): Finding {
  const names = programs.map(({ name, version }) => (version ? `${name} ${version}` : name));
  return { check: "programs", status: "ok", detail: names.join(", ") || "None of the usual ones is seen." };
}
