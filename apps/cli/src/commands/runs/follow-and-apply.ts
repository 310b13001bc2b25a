import { InputError } from "@tercet/base";
import { checkMessageOption } from "@tercet/client/internal";
import { requireNewBranch } from "@tercet/workspace";
import { printEnding, printHowToComeBack, showRunProgress } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import type { Session } from "../../session/session.ts";
import { printOutcome } from "../../terminal/outcome.ts";
import { printJson, printNotice } from "../../terminal/output.ts";
import { printTraceWarnings } from "../../terminal/trace-link.ts";
import { exitCodeOfApplying, printAppliedFiles, printAppliedNotices } from "../workspace/applied-report.ts";

export interface ApplyFlags {
  apply?: boolean;
  branch?: string;
  message?: string;
  json?: boolean;
}

/** Finds what would stop the changes from being applied, before the run has cost anything. */
export async function checkApplyFlags(
  { apply, branch, message }: ApplyFlags,
  workspace: string | undefined,
): Promise<void> {
  if (!apply && (branch ?? message) !== undefined)
    throw new InputError("--branch and --message say how the changes are applied, so they need --apply.");
  if (!apply) return;
  if (workspace === undefined) throw new InputError("--apply needs a folder to change. Add --workspace DIR.");
  checkMessageOption({ branch, message });
  if (branch !== undefined) await requireNewBranch(workspace, branch);
}

/** Follows the run, and applies its changes if it succeeds. Returns the exit code. */
export async function followAndApply(
  runId: string,
  session: Session,
  { branch, message, json }: ApplyFlags,
): Promise<number> {
  const run = await showRunProgress(runId, session);
  await printTraceWarnings(run, session);
  if (run?.status !== "succeeded") {
    if (!run) printHowToComeBack(runId, session);
    const exitCode = run ? printEnding(run, { json }) : EXIT.interrupted;
    printNotice("Nothing was applied, because the run has not succeeded.");
    return exitCode;
  }

  const applied = await session.client.apply(runId, { branch, message }).catch((error: unknown) => {
    printEnding(run, { json });
    throw error;
  });
  // A pull request's body takes the answer's place, and one JSON value holds both the run and what was applied.
  printOutcome(json || branch !== undefined ? { ...run, output: null, result: null } : run, {});
  if (json) printJson({ ...run, applied: { ...applied, branch: branch ?? null } });
  else printAppliedFiles(applied);
  printAppliedNotices(applied, branch);
  return exitCodeOfApplying(applied);
}
