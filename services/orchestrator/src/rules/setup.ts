import type { Project, RunEvent } from "@tercet/contracts";
import { describeSetupCommand, isAwaitingSetup, type Run } from "@tercet/run";
import { isIdle, issueRunLevelTask } from "./tasks-and-requests.ts";

/** Setup comes before everything else, so that a workspace that cannot be used costs no model call. */
export function requestSetupIfNeeded(run: Run): RunEvent[] {
  return isAwaitingSetup(run) && isIdle(run) ? [issueRunLevelTask(run, "setup")] : [];
}

export function onWorkspacePrepared({ run_id }: Run, project: Project): RunEvent[] {
  const prepared: RunEvent = { type: "workspace_prepared", project };
  const { setup } = project;
  if (!setup || setup.ok) return [prepared];
  const reason = [
    `Setup (${describeSetupCommand(setup)}) ${setup.ending}, so no work was started.`,
    setup.output.trim(),
    `To try another command: tercet retry ${run_id} --setup "<command>". To go on with none, give --no-setup.`,
  ];
  return [prepared, { type: "failure_called", reason: reason.filter(Boolean).join("\n") }];
}
