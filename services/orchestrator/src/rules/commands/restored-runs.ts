import type { Choice, Command, RunEvent } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { raiseRequest } from "../tasks-and-requests.ts";

/** A run that was restored from a backup has no record of what it did after the backup was taken. */
const QUESTION = `This run was restored from a backup, and may have gone on after that was taken.
- retry: carry on, and check each write before it is made, with the tool's confirm or by asking.
- accept: carry on as usual, because the run is known to have written nothing since.
- fail: end the run.`;

export function onHold(
  run: Run,
  { principal, command: { command_id } }: { principal: string; command: Command },
): RunEvent[] {
  if (run.ending || run.pending_stop)
    return [
      { type: "command_refused", command_id, principal, reason: `Run ${run.run_id} has already ended.` },
    ];
  const held: RunEvent = { type: "run_held", command_id, principal };
  if (run.is_held_after_restore) return [held];
  return [
    held,
    raiseRequest(run, {
      kind: "review",
      cause: "restored",
      message: QUESTION,
      choices: ["retry", "accept", "fail"],
    }),
  ];
}

export function releaseRun(choice: Choice): RunEvent {
  return { type: "run_released", may_have_lost_writes: choice !== "accept" };
}
