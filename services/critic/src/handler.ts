import { subjects } from "@tercet/bus";
import { CriticTask, type TaskOutcome } from "@tercet/contracts";
import type { Model } from "@tercet/model";
import { needsModel, storedOutputsIn } from "@tercet/run";
import {
  type Handlers,
  MAX_TASK_OUTPUT_BYTES,
  type ServiceContext,
  type TaskContext,
  taskHandler,
} from "@tercet/runtime";
import type { RepositoryCache } from "@tercet/workspace";
import type { CheckPacer } from "./checks/check-pacer.ts";
import { loadAttemptEvidence, loadRunEvidence, readStepRecord } from "./evidence/load-evidence.ts";
import { EvidenceTooLargeError } from "./evidence/parts.ts";
import type { CommandRunnerFactory } from "./files/commands.ts";
import { runCritique } from "./verdicts/critique.ts";
import { runFinalReview } from "./verdicts/final-review.ts";
import { mergeCheckResultsOf } from "./verdicts/merge-check.ts";
import { runWriteCheck } from "./verdicts/write-check.ts";

interface CriticDeps {
  model: Model;
  repositories: RepositoryCache;
  commands: CommandRunnerFactory;
  /**
   * The config's secrets that this service can resolve. For any other secret, the executor journals where it
   * is in the files.
   */
  secrets?: Map<string, string>;
}

/**
 * The critic's handler, under its subject. A pacer may put a task back in its queue, so give a pacer only to
 * handlers that work on a queue.
 */
export function createHandlers(
  serviceContext: ServiceContext,
  deps: CriticDeps & { pacer?: CheckPacer },
): Handlers {
  const handler = taskHandler(
    {
      role: "critic",
      schema: CriticTask,
      afterFault: "begin_again",
      beforeClaim: async (task, message) => deps.pacer?.admit(task, message, serviceContext.stops),
      perform: (task, context) => judgeTask(task, { ...context, ...deps }),
    },
    serviceContext,
  );
  return { [subjects.critiqueTasks]: handler };
}

async function judgeTask(task: CriticTask, context: TaskContext & CriticDeps): Promise<TaskOutcome> {
  try {
    requireOutputsWereRead(task);
    switch (task.kind) {
      case "write_check": {
        const evidence = await readStepRecord(context.bus, task, task.proposing_attempt_id);
        return { type: "write_check", check: await runWriteCheck(task, evidence, context) };
      }
      case "critique":
        return {
          type: "verdict",
          verdict: await runCritique(task, await loadAttemptEvidence(task, context), context),
        };
      case "merge_check":
        return {
          type: "merge_check",
          results: mergeCheckResultsOf(task, await loadRunEvidence(task, context)),
        };
      case "review":
        return {
          type: "review",
          review: await runFinalReview(task, await loadRunEvidence(task, context), context),
        };
    }
  } catch (error) {
    if (error instanceof EvidenceTooLargeError) return { type: "evidence_too_large", reason: error.message };
    throw error;
  }
}

/** A reference says nothing of what its output holds, so nothing may be accepted on it. */
function requireOutputsWereRead(task: CriticTask): void {
  const isByChecks = task.kind === "critique" && (task.checks_only || !needsModel(task.step));
  if (storedOutputsIn(isByChecks ? task.result : task).length > 0)
    throw new EvidenceTooLargeError(
      `Its outputs come to more than ${MAX_TASK_OUTPUT_BYTES / 2 ** 20} MiB. Tools that return less, such as a file's name in the place of its contents, would keep it within that bound.`,
    );
}
