import { InputError } from "@tercet/base";
import { Checkout, quoteForShell, resolveFolder, Sandbox, SetupInstaller } from "@tercet/workspace";
import { describeAppArmorFix } from "../../diagnosis/apparmor.ts";
import { readTrialSettings, type TrialFlags, withTrialWorkspace } from "../../diagnosis/workspace-trial.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { watchForInterrupt } from "../../process/interrupt-signals.ts";
import { printNotice, printWarning } from "../../terminal/output.ts";
import { safeLine } from "../../terminal/style.ts";

export async function main(words: string[], flags: TrialFlags & { workspace: string }): Promise<number> {
  const command = commandOf(words);
  const folder = await resolveFolder(flags.workspace);
  const { setup, settings } = readTrialSettings(process.env, flags);
  const source = flags.setup
    ? ""
    : setup.may_infer
      ? ", inferred from the project's files"
      : " of the blueprint";
  const sandbox = new SandboxThatShowsSetup(settings, `Running the setup${source}`);
  const refusal = await sandbox.probeForRefusal();
  if (refusal) throw new InputError([refusal, describeAppArmorFix(refusal)].join("\n").trim());
  if (setup.command && !settings.setup)
    throw new InputError(
      "The setup command cannot be run, because the config has workspace: { setup: false }.",
    );

  const { signal } = watchForInterrupt();
  const exitCode = withTrialWorkspace(
    folder,
    { setup, sandbox, signal },
    async ({ repository, tree, project }) => {
      if (project.setup?.ok === false) {
        printWarning(
          `The setup ${project.setup.ending}, so the command was not run. --setup gives another, and --no-setup runs none.`,
        );
        return EXIT.failed;
      }
      const checkout = await Checkout.create(repository, tree);
      const installer = project.setup && new SetupInstaller(repository, sandbox, project.setup);
      await installer?.install(checkout, { accepted: tree, current: tree }, signal);
      const { root, home, origin } = checkout;
      const { exitCode, ending } = await sandbox.run(command, {
        ...{ root, home, origin, signal },
        network: settings.network ? "all" : "none",
        onOutput: (chunk) => process.stdout.write(chunk),
      });
      if (exitCode === undefined) printWarning(`The command ${ending}.`);
      return exitCode ?? EXIT.failed;
    },
  );
  return exitCode.catch((error: unknown) => (signal.aborted ? EXIT.interrupted : Promise.reject(error)));
}

/** One word is a line for the shell, as `--check` takes. Several words are a program and its arguments. */
function commandOf(words: string[]): string {
  if (words.join("").trim() === "") throw new InputError("Give a command, such as: tercet exec -- npm test");
  if (words.length === 1) return words.join("");
  return words.map((word) => (/^[\w./=:-]+$/.test(word) ? word : quoteForShell(word))).join(" ");
}

/** Prints setup and its output to standard error as they come, so that standard output is the command's alone. */
class SandboxThatShowsSetup extends Sandbox {
  readonly #heading: string;

  constructor(settings: Sandbox["settings"], heading: string) {
    super(settings);
    this.#heading = heading;
  }

  override run(...[command, options]: Parameters<Sandbox["run"]>) {
    if (options.network !== "registries") return super.run(command, options);
    printNotice(`${this.#heading}: ${safeLine(command)}`);
    return super.run(command, { ...options, onOutput: (chunk) => process.stderr.write(chunk) });
  }
}
