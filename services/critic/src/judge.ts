import { readJournal } from "@tercet/bus";
import { type CriticTask, callsIn, type Outcome } from "@tercet/contracts";
import type { Model } from "@tercet/model";
import type { TaskContext } from "@tercet/runtime";
import type { Depot } from "@tercet/workspace";
import type { Commands } from "./commands.ts";
import { critique } from "./critique.ts";
import { finalReview } from "./final-review.ts";
import { inspect } from "./inspection.ts";

export interface Means {
  model: Model;
  depot: Depot;
  commands: Commands;
  /** Those of the config that this service can resolve. The executor points out the others. */
  secrets?: Map<string, string>;
}

export async function judge(task: CriticTask, context: TaskContext & Means): Promise<Outcome> {
  if (task.kind === "review") return { type: "review", review: await finalReview(task, context) };

  // The critic reads the executor's journals itself, and takes nobody's summary of them.
  const [journal = [], ...earlier] = await Promise.all(
    [task.attempt_id, ...task.earlier_attempt_ids].map((attempt_id) =>
      readJournal(context.bus, { run_id: task.run_id, role: "executor", attempt_id }),
    ),
  );
  const calls = callsIn(journal);
  const { workspace } = task;
  const files =
    workspace &&
    (await context.depot.use(task.run_id, (repository) =>
      inspect({ ...task, workspace }, journal, { ...context, repository }),
    ));
  return {
    type: "verdict",
    verdict: await critique(task, { calls, earlierCalls: earlier.flatMap(callsIn), files }, context),
  };
}
