import { AttemptId, Name, Role, type TaskRef } from "@tercet/contracts";
import * as z from "zod";

export const stepIdOfAttempt = (attemptId: string) => attemptId.split(":", 1)[0] ?? "";

export const ROLE_OF_TASK: Record<TaskRef["kind"], Role> = {
  plan: "planner",
  execute: "executor",
  critique: "critic",
  review: "critic",
};

export function taskIdOf(runId: string, { kind, attempt_id, resumption }: Omit<TaskRef, "task_id">): string {
  return [runId, ROLE_OF_TASK[kind], attempt_id, resumption].join(".");
}

export function parseTaskId(taskId: string | undefined) {
  const [run_id, role, attempt_id] = taskId?.split(".") ?? [];
  return z.object({ run_id: Name, role: Role, attempt_id: AttemptId }).safeParse({ run_id, role, attempt_id })
    .data;
}
