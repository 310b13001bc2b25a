import {
  type Attempt,
  type RunEvent,
  TaskRef,
  type ToolUse,
  type WriteCheck,
  type WriteVerdict,
} from "@tercet/contracts";
import { isSameCall, previewEvents, type Run, type StepState, stepOf, writeCheckIdOf } from "@tercet/run";
import { callPerson } from "./critic-referrals.ts";
import { issueTask, resumeTask } from "./tasks-and-requests.ts";

// An attempt whose model asks for writes is parked, the critic checks them, and the attempt is then resumed.

export function onProposedWrites(run: Run, task: TaskRef, calls: ToolUse[]): RunEvent[] {
  const { step, attempts } = stepOf(run, task.step_id);
  const attempt_id = writeCheckIdOf(task.attempt_id, nextCheckNumber(attempts));
  return [
    { type: "writes_proposed", step_id: step.id, task: TaskRef.parse(task), calls },
    issueTask(run, { kind: "write_check", step_id: step.id, attempt_id, resumption: 0 }),
  ];
}

/**
 * The attempt is resumed whatever the verdict, so that its journal and its result say what was stopped, and its file
 * changes are not lost. After a check that finds harm, that waits until a person has answered.
 */
export function onWriteCheck(run: Run, task: TaskRef, verdict: WriteVerdict): RunEvent[] {
  const { step, attempts, proposal } = stepOf(run, task.step_id);
  if (!proposal) throw new Error(`Task ${task.task_id} has no calls to check`);
  const check = { ...verdict, number: nextCheckNumber(attempts), calls: proposal.calls };
  const events: RunEvent[] = [{ type: "write_check_recorded", step_id: step.id, check }];
  if (check.harm)
    return [
      ...events,
      ...callPerson(previewEvents(run, events), { step_id: step.id, cause: "harm", reason: check.harm }),
    ];
  return [...events, resumeTask(run, proposal.task)];
}

const nextCheckNumber = (attempts: Attempt[]) => (attempts.at(-1)?.write_checks?.length ?? 0) + 1;

/** An attempt whose write was escalated needs no second verdict: the step goes to the planner. */
export function findEscalatedWrites({ attempts }: StepState): WriteCheck | undefined {
  const latest = attempts.at(-1)?.write_checks?.at(-1);
  return latest?.verdict === "escalate" ? latest : undefined;
}

/** The critic's sentence about a call. It is about exactly the arguments that the critic accepted. */
export function findSummaryOf(call: ToolUse, { attempts }: StepState): string | undefined {
  const latest = attempts.at(-1)?.write_checks?.at(-1);
  return latest?.verdict === "accept"
    ? latest.summaries[latest.calls.findIndex((checked) => isSameCall(checked, call))]
    : undefined;
}
