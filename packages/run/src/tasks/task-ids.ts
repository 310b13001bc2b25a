import { AttemptId, Name, Role, type TaskRef } from "@tercet/contracts";
import * as z from "zod";

export const stepIdOfAttempt = (attemptId: string) => attemptId.split(":", 1)[0] ?? "";

/** Each write check has a journal of its own, so it needs an id of its own. */
export const writeCheckIdOf = (attemptId: string, number: number) => `${attemptId}:w${number}`;

export const mergeCheckIdOf = (attemptId: string, number: number) => `${attemptId}:m${number}`;

/** The attempt that a task on a step is about. */
export const attemptIdOfTask = ({ attempt_id }: TaskRef) => attempt_id.replace(/:[wm]\d+$/, "");

export const ROLE_OF_TASK: Record<TaskRef["kind"], Role> = {
  setup: "executor",
  plan: "planner",
  execute: "executor",
  write_check: "critic",
  critique: "critic",
  merge_check: "critic",
  review: "critic",
};

export function taskIdOf(runId: string, { kind, attempt_id, resumption }: Omit<TaskRef, "task_id">): string {
  return [runId, ROLE_OF_TASK[kind], attempt_id, resumption].join(".");
}

export const isResumption = (taskId: string) => !taskId.endsWith(".0");

export function parseTaskId(taskId: string | undefined) {
  const [run_id, role, attempt_id] = taskId?.split(".") ?? [];
  return z.object({ run_id: Name, role: Role, attempt_id: AttemptId }).safeParse({ run_id, role, attempt_id })
    .data;
}
