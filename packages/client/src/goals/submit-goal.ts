import { hashOf, throwIfProblems, valueOrThrow } from "@tercet/base";
import { loadRun, READS_LOG_HEADER, subjects, type Transport } from "@tercet/bus";
import type { GoalInput } from "@tercet/contracts";
import { checkGoal, findGoalSizeProblem } from "@tercet/run";
import { goalConflictError } from "../errors.ts";
import { ignoreForbidden, requireRoomForRun } from "./checks-before-sending.ts";
import { newRunId } from "./new-run-id.ts";

export interface SubmitOptions {
  traceparent?: string;
  /** A folder, which is uploaded as the run's workspace. */
  workspace?: string;
}

interface Submitter {
  name: string;
  /** Whether the goal is of no use unless its result comes back. */
  needsResult: boolean;
}

/** Checks the goal before sending it, because a goal that the orchestrator refuses uses up its run id. */
export async function submitGoal(
  bus: Transport,
  givenGoal: GoalInput | string,
  { traceparent, workspace: folder }: SubmitOptions,
  submitter: Submitter,
) {
  const checkedGoal = valueOrThrow(
    checkGoal(typeof givenGoal === "string" ? { goal: givenGoal } : givenGoal),
    "The goal",
  );
  const runId = checkedGoal.run_id ?? newRunId();
  const snapshot = folder === undefined ? undefined : await importAndUploadWorkspace(bus, runId, folder);
  const goal = {
    ...checkedGoal,
    run_id: runId,
    ...(snapshot && { workspace: { ...checkedGoal.workspace, snapshot } }),
  };
  const body = Buffer.from(JSON.stringify(goal));
  const sizeProblem = findGoalSizeProblem(body.length);
  if (sizeProblem) throwIfProblems([sizeProblem], "The goal");

  const hash = hashOf(goal);
  const existingRun =
    checkedGoal.run_id === undefined || bus.isSubmitOnly
      ? undefined
      : (await loadRun(bus, runId).catch(ignoreForbidden))?.run;
  if (existingRun && existingRun.goal_hash !== hash) throw goalConflictError(runId);
  if (existingRun) return { runId, hash, existingRun };
  if (!bus.isSubmitOnly) await requireRoomForRun(bus);
  const headers = {
    ...(traceparent && /^[\w-]+$/.test(traceparent) && { traceparent }),
    ...(!bus.isSubmitOnly && { [READS_LOG_HEADER]: "1" }),
  };
  const publishOn = (subject: string) => bus.publish(subject, body, { headers });
  // A key from an earlier release, or one whose file was renamed, may publish only with no name.
  const named = await publishOn(subjects.goalsOf(submitter.name)).catch((error: unknown) =>
    submitter.needsResult ? Promise.reject(error) : ignoreForbidden(error),
  );
  return { runId, hash, sequence: named ?? (await publishOn(subjects.goals)) };
}

/** The code that uploads is imported here, so that a program that uses no workspace does not load it. */
async function importAndUploadWorkspace(bus: Transport, runId: string, folder: string) {
  const { uploadWorkspace } = await import("../workspace/upload.ts");
  return uploadWorkspace(bus, runId, folder);
}
