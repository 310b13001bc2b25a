import { SHELL_TOOL, type TaskRef } from "@tercet/contracts";
import {
  type Need,
  NO_NEED,
  needOfModel,
  needOfTool,
  needsModel,
  type Run,
  stepOf,
  type TaskTurn,
} from "@tercet/run";
import { finalReviewNeedsModel } from "./final-review-scope.ts";
import { modelAndInstructionsFor, stepToJudge } from "./step-settings.ts";

type Work = Pick<TaskRef, "kind" | "step_id">;

export function taskNeedsModel(run: Run, { kind, step_id }: Work): boolean {
  switch (kind) {
    case "setup":
    case "merge_check":
      return false;
    case "execute":
      return !stepOf(run, step_id).step.call;
    case "critique":
      return run.blueprint.judging !== "checks" && needsModel(stepToJudge(stepOf(run, step_id)));
    case "review":
      return finalReviewNeedsModel(run);
    case "plan":
    case "write_check":
      return true;
  }
}

export function turnFor(run: Run, task: TaskRef): TaskTurn {
  const { priority = "normal", scope } = run.goal;
  return { priority, scope, need: firstNeedOf(run, task), runStartedAt: run.started_at };
}

function firstNeedOf(run: Run, task: TaskRef): Need {
  if (task.kind === "setup") return needOfTool(SHELL_TOOL);
  // What a person has approved is done at once, even if the model that follows it is down.
  const call = task.kind === "execute" && (task.ruling?.call ?? stepOf(run, task.step_id).step.call);
  if (call) return needOfTool(call.tool);
  return taskNeedsModel(run, task) ? needOfModel(modelAndInstructionsFor(run, task).model) : NO_NEED;
}
