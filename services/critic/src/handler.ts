import { readJournal, subjects } from "@tercet/bus";
import { CriticTask, type TaskOutcome } from "@tercet/contracts";
import type { Model } from "@tercet/model";
import { callsIn } from "@tercet/run";
import { type Handlers, type ServiceContext, type TaskContext, taskHandler } from "@tercet/runtime";
import type { RepositoryCache } from "@tercet/workspace";
import type { CheckPacer } from "./checks/check-pacer.ts";
import type { CommandRunnerFactory } from "./files/commands.ts";
import { runFileInspection } from "./files/inspection.ts";
import { runCritique } from "./verdicts/critique.ts";
import { runFinalReview } from "./verdicts/final-review.ts";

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
  if (task.kind === "review") return { type: "review", review: await runFinalReview(task, context) };

  // The critic reads the executor's journals itself, and does not rely on anyone's summary of them.
  const [journal = [], ...earlierJournals] = await Promise.all(
    [task.attempt_id, ...task.earlier_attempt_ids].map((attempt_id) =>
      readJournal(context.bus, { run_id: task.run_id, role: "executor", attempt_id }),
    ),
  );
  const calls = callsIn(journal);
  const { workspace } = task;
  const files =
    workspace &&
    (await context.repositories.use(task.run_id, (repository) =>
      runFileInspection({ ...task, workspace }, journal, { ...context, repository }),
    ));
  return {
    type: "verdict",
    verdict: await runCritique(
      task,
      { calls, earlierCalls: earlierJournals.flatMap(callsIn), files },
      context,
    ),
  };
}
