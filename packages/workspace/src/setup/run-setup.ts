import type { SetupOutcome } from "@tercet/contracts";
import { decodePath } from "../git/git.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { withoutFirstWord } from "../sandbox/truncate-output.ts";
import type { Checkout } from "../snapshots/checkout.ts";

const MAX_OUTPUT_LENGTH = 4_000;
/**
 * Git tries every ignore pattern on every file, so with more files than this, git is given their folders
 * instead.
 */
const MAX_IGNORE_PATTERNS = 1_000;

/** The setup command ran and failed, which may be the fault of the workspace's files. */
export class SetupError extends Error {
  override name = "SetupError";
  readonly outcome: SetupOutcome;

  constructor(command: string, outcome: SetupOutcome) {
    super(`The setup command (${command}) ${outcome.ending}:\n${outcome.output}`);
    this.outcome = outcome;
  }
}

/** A checkout in which the setup command has succeeded, and the files that the command added to it. */
export interface SetupOutput {
  checkout: Checkout;
  outcome: SetupOutcome;
  names: string[];
  /** The files that it changed or deleted, as git names them. */
  changedNames: string[];
  /** Folders that are created in the checkout, and that a step may add its own files to. */
  folders: string[];
  /** Paths that must stay out of snapshots, although .gitignore does not name them. */
  hidden: string[];
}

export async function runSetup(
  command: string,
  checkout: Checkout,
  { sandbox, signal }: { sandbox: Sandbox; signal: AbortSignal },
): Promise<SetupOutput> {
  const refusal = await sandbox.probeForRefusal();
  if (refusal) throw new Error(`The setup command cannot be run. ${refusal}`);
  if (!sandbox.settings.setup)
    throw new SetupError(command, {
      ok: false,
      ending: "was refused, because the config has workspace: { setup: false }",
      output: "",
    });
  const { root, home, origin } = checkout;
  const { ok, ending, output } = await sandbox.run(command, {
    root,
    home,
    origin,
    signal,
    network: "registries",
  });
  const outputTail =
    output.length > MAX_OUTPUT_LENGTH ? withoutFirstWord(output.slice(-MAX_OUTPUT_LENGTH)) : output;
  const outcome = { ok, ending, output: outputTail.toWellFormed() };
  if (!ok) throw new SetupError(command, outcome);
  return {
    checkout,
    outcome,
    changedNames: await checkout.listTouchedFiles(),
    ...(await listAddedPaths(checkout)),
  };
}

/**
 * Lists the added files one by one where possible, so that a file which a step adds to the same folders is
 * still kept.
 */
async function listAddedPaths(
  checkout: Checkout,
): Promise<Pick<SetupOutput, "names" | "folders" | "hidden">> {
  const paths = (names: string[]) => names.map((name) => decodePath(name.replace(/\/$/, "")));
  const [untracked, ignored] = [
    await checkout.listUntracked(),
    await checkout.listUntracked({ onlyIgnored: true }),
  ];
  const files = await checkout.listNewFiles([]);
  if (files.length > MAX_IGNORE_PATTERNS) return { names: paths(untracked), folders: [], hidden: untracked };
  const folders = paths(untracked.filter((name) => name.endsWith("/")));
  return { names: paths([...ignored, ...files]), folders, hidden: files };
}
