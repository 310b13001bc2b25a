import { millisecondsIn, runWithTimeLimit } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import type { CriterionResult, Pins, TaskLimits, WorkspaceSetup } from "@tercet/contracts";
import { shortenText } from "@tercet/model";
import { Checkout, type Repository, type Sandbox, SetupError, SetupInstaller } from "@tercet/workspace";

const MAX_OUTPUT_BYTES = 4_000;

export interface Finding extends Pick<CriterionResult, "passed" | "actual"> {
  /** `actual` with all of a command's output. The critic's model reads this, and the verdict stores the excerpt. */
  wholeActual?: string;
  /** Setup failed or a time limit came first, so the command gave no answer of its own. */
  isUnfinished?: boolean;
  /** In a merge check, the command also fails without the step's changes. */
  isObsolete?: boolean;
}

/** What a command needs to run on one attempt's files. */
interface CommandContext {
  setup: WorkspaceSetup | undefined;
  pins: Pins;
  bounds: TaskLimits;
  repository: Repository;
  trees: { accepted: string; current: string };
  redactor: Redactor;
  signal: AbortSignal;
}

/** Given an attempt's files, returns the function that runs one `command` criterion on them. */
export type CommandRunnerFactory = (
  context: CommandContext,
) => (criterion: { name: string; expected: string }) => Promise<Finding>;

export function sandboxedCommandRunner(sandbox: Sandbox): CommandRunnerFactory {
  return ({ setup, pins, bounds, repository, trees, redactor, signal }) => {
    const installer = setup && new SetupInstaller(repository, sandbox, setup);

    // Each command runs on its own copy of the files, so that nothing left by the executor or by another
    // command can affect the result.
    async function runCommand(command: string, commandSignal: AbortSignal): Promise<Finding> {
      let checkout: Checkout | undefined;
      try {
        checkout = await (installer?.createCheckoutToJudge(trees, pins, commandSignal) ??
          Checkout.create(repository, trees.current));
        const { root, home, origin } = checkout;
        const { ok, ending, output } = await sandbox.run(command, {
          root,
          home,
          origin,
          signal: commandSignal,
        });
        // Secrets are redacted before the output is shortened, because half of a secret would not be
        // recognised.
        const text = redactor.text(output);
        return {
          passed: ok,
          actual: `it ${ending}: ${shortenText(text, MAX_OUTPUT_BYTES)}`,
          wholeActual: `it ${ending}: ${text}`,
        };
      } catch (error) {
        if (error instanceof SetupError)
          return { passed: false, actual: redactor.text(error.message), isUnfinished: true };
        throw error;
      } finally {
        await checkout?.remove();
      }
    }

    return async ({ expected }) => {
      const limitMs = Math.min(millisecondsIn(bounds.max_attempt_time), bounds.time_left_ms);
      const finding = await runWithTimeLimit(limitMs, signal, (commandSignal) =>
        runCommand(expected, commandSignal),
      );
      return finding === "cut_off"
        ? { passed: false, actual: "it was cut off by a time limit", isUnfinished: true }
        : finding;
    };
  };
}
