import { excerpt } from "@tercet/base";
import type { Judge, MergeResult, RunEvent } from "@tercet/contracts";
import {
  commandsForMergedFiles,
  findConflictingPaths,
  mergeCheckIdOf,
  type Run,
  type StepState,
} from "@tercet/run";
import { issueTask } from "./tasks-and-requests.ts";

const PATHS_EXCERPT = 500;

/**
 * Accepts a step's last attempt. If other work has landed meanwhile, the two must have changed different files, and
 * their commands must first pass on the files of both.
 */
export function acceptStep(run: Run, state: StepState, accepted_by: Judge): RunEvent {
  const step_id = state.step.id;
  const attempt = state.attempts.at(-1);
  const conflicts = attempt ? findConflictingPaths(run, attempt) : [];
  if (conflicts.length > 0) {
    const reason = `Other work changed ${excerpt(conflicts.join(", "), PATHS_EXCERPT)} first, so the step is done again on top of it.`;
    return { type: "step_overtaken", step_id, reason };
  }
  const landedCount = run.landed_changes.length;
  const { merge_checks = [] } = attempt ?? {};
  const wasChecked = merge_checks.at(-1)?.landed_count === landedCount;
  if (attempt && !wasChecked && commandsForMergedFiles(run, state, landedCount).checks.length > 0) {
    const attempt_id = mergeCheckIdOf(attempt.id, merge_checks.length + 1);
    return issueTask(run, { kind: "merge_check", step_id, attempt_id, resumption: 0 });
  }
  return { type: "step_accepted", step_id, output: attempt?.result?.output ?? null, accepted_by };
}

export function onMergeCheck(run: Run, state: StepState, results: MergeResult[]): RunEvent[] {
  const step_id = state.step.id;
  const recorded: RunEvent = { type: "merge_check_recorded", step_id, results };
  const failures = results.flatMap(({ name, passed, actual, is_obsolete }) =>
    passed || is_obsolete ? [] : [`${name}: ${actual}`],
  );
  if (failures.length > 0) {
    const reason = `Other work landed meanwhile, and the two fail together, so the step is done again on top of it. ${failures.join("\n")}`;
    return [recorded, { type: "step_overtaken", step_id, reason }];
  }
  const verdict = state.attempts.at(-1)?.verdict;
  return [recorded, acceptStep(run, state, verdict?.verdict === "accept" ? verdict.judged_by : "person")];
}
