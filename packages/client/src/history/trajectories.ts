import { readJournal, type Transport } from "@tercet/bus";
import type { Role } from "@tercet/contracts";
import { blueprintNameOf, ownAttempts, ROLE_OF_TASK } from "@tercet/run";
import { type RunFilter, readPastRuns } from "./past-runs.ts";
import { conversationIn, type Redact, type ShareGptTurn } from "./sharegpt.ts";
import { type TrainingLabel, trainingLabelOf } from "./training-labels.ts";

export interface TrajectoryOptions extends RunFilter {
  /** By default, the executor. */
  roles?: Role[];
  /** Every text in a conversation passes through this function. By default, nothing is changed. */
  redact?: Redact;
  /** Is called for each attempt that is left out because nothing has judged it. */
  onUnlabelled?(): void;
}

/** One attempt of one role, in ShareGPT's format. */
export interface Trajectory extends TrainingLabel {
  conversations: ShareGptTurn[];
  timestamp: string;
  /** Null for a step that is one call. */
  model: string | null;
  /** Whether the role finished its work, by its own account. */
  completed: boolean;
  run_id: string;
  blueprint: string;
  role: Role;
  step_id: string | null;
  attempt_id: string;
}

/** Keeps only one run's log and one journal in memory at a time. */
export async function* readTrajectories(
  bus: Transport,
  options: TrajectoryOptions,
): AsyncIterable<Trajectory> {
  const { roles = ["executor"], redact = (text) => text } = options;
  for await (const { run, events } of readPastRuns(bus, options)) {
    const { run_id } = run;
    const attempts = new Map(ownAttempts(run).map((stepAttempt) => [stepAttempt.attempt.id, stepAttempt]));
    for (const event of events) {
      if (event.type !== "task_issued" || event.task.resumption > 0) continue;
      const { kind, attempt_id, step_id = null } = event.task;
      const role = ROLE_OF_TASK[kind];
      if (!roles.includes(role) || kind === "setup" || kind === "merge_check") continue;
      const trainingLabel = trainingLabelOf(event.task, run, events);
      if (!trainingLabel) {
        options.onUnlabelled?.();
        continue;
      }
      const { state, attempt } = attempts.get(attempt_id) ?? {};
      const journal = await readJournal(bus, { run_id, role, attempt_id });
      const conversations = conversationIn(journal, kind === "execute" ? state?.step : undefined, redact);
      // A verdict that came from mechanical checks alone has no conversation.
      if (conversations.length === 0) continue;
      yield {
        conversations,
        timestamp: journal.find((entry) => entry.type === "claim")?.at ?? run.started_at,
        model: journal.findLast((entry) => entry.type === "prompt")?.model.model ?? null,
        completed: kind !== "execute" || attempt?.result?.status === "completed",
        ...{ run_id, blueprint: blueprintNameOf(run.goal), role, step_id, attempt_id },
        ...trainingLabel,
      };
    }
  }
}
