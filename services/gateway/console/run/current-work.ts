import { countWithNoun } from "@tercet/base/browser";
import type { StepView } from "@tercet/contracts";
import { describeActivity } from "@tercet/run/wording";
import type { RunDetails } from "../../src/api/schemas.ts";

function describePlanning({ revision, revisions, steps, messages }: RunDetails): string {
  if (revision === 0) return "planning";
  if (messages.some(({ is_read }) => !is_read)) return "reading a message";
  const wasPlannedFrom = (id: string) =>
    revisions.some(({ because }) => because.some(({ step_id, then_plan }) => then_plan && step_id === id));
  const isContinuing =
    steps.some(({ id, then_plan, status }) => then_plan && status === "accepted" && !wasPlannedFrom(id)) &&
    !steps.some(({ status }) => status === "escalated");
  return isContinuing ? "planning the rest" : "revising the plan";
}

export function describeCurrentWork(run: RunDetails): string {
  const countTasks = (wantedKind: string) => run.tasks.filter(({ kind }) => kind === wantedKind).length;
  // A step's row says what its own task waits for.
  const runLevelTask = run.activity?.tasks.find(({ step_id }) => step_id === null);
  return [
    countTasks("setup") > 0 && "setting up its workspace",
    countTasks("plan") > 0 && describePlanning(run),
    countTasks("execute") > 0 && `executing ${countWithNoun(countTasks("execute"), "step")}`,
    countTasks("write_check") > 0 &&
      `checking the writes of ${countWithNoun(countTasks("write_check"), "step")}`,
    countTasks("critique") > 0 && `judging ${countWithNoun(countTasks("critique"), "result")}`,
    countTasks("merge_check") > 0 && "testing parallel steps together",
    countTasks("review") > 0 && "in its final review",
    runLevelTask && describeActivity(runLevelTask, new Date()),
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeWorkOnStep(
  { activity }: RunDetails,
  { id, active_task }: StepView,
): string | undefined {
  const task = activity?.tasks.find(({ step_id }) => step_id === id);
  if (!task) return undefined;
  const work = task.kind === "write_check" ? "The critic is checking its writes" : active_task;
  return [work, describeActivity(task, new Date())].filter(Boolean).join(" · ");
}
