import type { Project, SetupChoice, SetupResult } from "@tercet/contracts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { SetupInstaller } from "../setup/installer.ts";
import { SetupError } from "../setup/run-setup.ts";
import { Checkout } from "../snapshots/checkout.ts";
import type { Repository } from "../snapshots/repository.ts";
import { inferSetup } from "./infer-setup.ts";
import { readInstructions } from "./instructions.ts";
import { listPrograms } from "./programs.ts";
import { readScripts } from "./scripts.ts";

interface WorkspaceToPrepare {
  /** A retried run starts from accepted files that differ from the upload. */
  trees: { uploaded: string; accepted: string };
  setup: SetupChoice;
}

interface PreparationDeps {
  repository: Repository;
  sandbox: Sandbox;
  signal: AbortSignal;
  /** Hides secrets in whatever is taken from the files, or printed by setup. */
  redact?(text: string): string;
}

/**
 * Runs setup on the accepted files, and finds out what the models should know about the project. A setup that fails is
 * part of the answer. What setup made stays in the repository's cache, for the first command that needs it.
 */
export async function prepareWorkspace(
  { trees, setup: { command, may_infer, depends_on } }: WorkspaceToPrepare,
  { repository, sandbox, signal, redact = (text) => text }: PreparationDeps,
): Promise<Project> {
  const canRunCommands = (await sandbox.probeForRefusal()) === undefined;
  const checkout = await Checkout.create(repository, trees.accepted);
  try {
    const listProgramsIfAllowed = async () => (canRunCommands ? listPrograms(sandbox, checkout, signal) : []);
    const [programsBeforeSetup, scripts, instructions] = await Promise.all([
      listProgramsIfAllowed(),
      readScripts(checkout.root, redact),
      readInstructions(repository, trees.uploaded),
    ]);
    const project = {
      programs: programsBeforeSetup,
      scripts,
      instructions: instructions.map(({ path, text }) => ({ path, text: text && redact(text) })),
    };
    // Setup serves only commands, and the file tools work without it.
    if (!canRunCommands) return project;
    const shouldInfer = may_infer && sandbox.settings.setup;
    const chosen =
      command === undefined
        ? shouldInfer && (await inferSetup(checkout, programsBeforeSetup, sandbox.settings))
        : { command };
    if (!chosen) return project;

    const installer = new SetupInstaller(repository, sandbox, { command: chosen.command, depends_on });
    const outcome = await installer
      .inspectSetupOf(trees.accepted, signal, async ({ checkout: afterSetup, outcome }) => {
        project.programs = await listPrograms(sandbox, afterSetup, signal);
        return outcome;
      })
      .catch((error: unknown) => {
        if (error instanceof SetupError) return error.outcome;
        throw error;
      });
    const setup: SetupResult = { ...chosen, ...outcome, output: redact(outcome.output) };
    return { ...project, setup };
  } finally {
    await checkout.remove();
  }
}
