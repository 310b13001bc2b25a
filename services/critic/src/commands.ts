import { withinTime } from "@tercet/bus";
import { type CriterionResult, type CritiqueTask, millisecondsIn } from "@tercet/contracts";
import { cut } from "@tercet/model";
import type { Redactor } from "@tercet/runtime";
import { Checkout, Installer, type Repository, type Sandbox, SetupError } from "@tercet/workspace";

const OUTPUT_BYTES = 4_000;

export type Finding = Pick<CriterionResult, "passed" | "actual">;

/** The files of one attempt, as the critic's service found them. */
interface Site {
  task: CritiqueTask;
  repository: Repository;
  trees: { accepted: string; current: string };
  redactor: Redactor;
  signal: AbortSignal;
}

/** What decides a step's `command` criteria. */
export type Commands = (site: Site) => (criterion: { name: string; expected: string }) => Promise<Finding>;

export function inSandbox(sandbox: Sandbox): Commands {
  return ({ task: { workspace, bounds }, repository, trees, redactor, signal }) => {
    const installer = workspace?.setup && new Installer(repository, sandbox, workspace.setup);

    // Each on a copy of its own, so that nothing that the executor or another command left can decide it.
    async function run(command: string, until: AbortSignal): Promise<Finding> {
      const copy = await Checkout.of(repository, trees.current);
      try {
        await installer?.install(copy, trees, until);
        const { ok, ending, output } = await sandbox.run(command, { root: copy.root, signal: until });
        // Before the cut, which could leave half of a secret.
        return { passed: ok, actual: `it ${ending}: ${cut(redactor.text(output), OUTPUT_BYTES)}` };
      } catch (error) {
        if (error instanceof SetupError) return { passed: false, actual: redactor.text(error.message) };
        throw error;
      } finally {
        await copy.remove();
      }
    }

    return async ({ expected }) => {
      const limitMs = Math.min(millisecondsIn(bounds.max_attempt_time), bounds.time_left_ms);
      const finding = await withinTime(limitMs, signal, (until) => run(expected, until));
      return finding === "cut_off" ? { passed: false, actual: "it was cut off by a time limit" } : finding;
    };
  };
}
