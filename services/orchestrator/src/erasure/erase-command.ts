import {
  ignoreUnreadable,
  openMessage,
  type QueuedMessage,
  readStopMarkers,
  SHARED_BLOB_OWNER,
  sendJson,
  subjects,
} from "@tercet/bus";
import { EraseCommand, type Erasure } from "@tercet/contracts";
import { principalNamed, runIdOfGoalMessage } from "@tercet/run";
import { startQueuedRun } from "../messages/chain-commands.ts";
import type { OrchestratorDeps } from "../messages/goals.ts";
import { cancelEvents } from "../rules/commands/stopping.ts";
import { Eraser, type ErasureTargets } from "./eraser.ts";
import { findTargetsOfRun, findTargetsOfScope } from "./find-targets.ts";

/** The second pass finds what other orchestrators stored during the first. */
const PASSES = 2;

/** The command stays queued until its outcome is stored, so after a crash another orchestrator finishes it. */
export async function onEraseCommand(
  message: QueuedMessage,
  principal: string,
  deps: OrchestratorDeps,
): Promise<void> {
  const { bus } = deps;
  const command = await openMessage(bus, message, EraseCommand);
  const outcomeSubject = subjects.erasure(command.command_id);
  // A second copy must not erase the runs that have started since.
  if (await bus.readNext(outcomeSubject, 0)) return;
  const erasure = await erase(command, { principal, message }, deps);
  await sendJson(bus, outcomeSubject, erasure, { owner: SHARED_BLOB_OWNER });
}

/** Call this once a goal has been handled. An orchestrator that froze on it may have started a run that was erased meanwhile. */
export async function eraseIfStartedTooLate(goal: QueuedMessage, deps: OrchestratorDeps): Promise<void> {
  if (!goal.mayHaveLostLease()) return;
  const run_id = runIdOfGoalMessage(goal);
  const markers = await readStopMarkers(deps.bus, run_id);
  if (!markers.some(({ erased_at, stored_at_ms }) => erased_at && stored_at_ms >= goal.stored_at_ms)) return;
  if ((await deps.runs.load(run_id))?.goal_sequence !== goal.sequence) return;
  await erase(
    { command_id: `erase-${goal.sequence}`, run_id },
    { principal: "orchestrator", message: goal },
    deps,
  );
}

async function erase(
  { command_id, run_id, scope = "", rules = [] }: EraseCommand,
  { principal, message }: { principal: string; message: QueuedMessage },
  deps: OrchestratorDeps,
): Promise<Erasure> {
  const { bus } = deps;
  const sender = {
    name: principal,
    rules: [...rules, ...principalNamed(principal, deps.policy.access).rules],
  };
  const eraser = new Eraser(bus);
  const cancelled = new Set<string>();
  async function close(targets: ErasureTargets): Promise<void> {
    for (const runId of targets.runIds) {
      deps.signal.throwIfAborted();
      if (await cancelUnlessEnded({ principal, command: { command_id, run_id: runId }, message }, deps))
        cancelled.add(runId);
    }
    await eraser.markAsErased(targets);
  }

  // A run's log is the only link to the next run of its chain. So the chain is read again once it can no longer grow, and
  // is remembered for the next pass.
  let chain = new Set<string>();
  async function closeChain(runId: string): Promise<ErasureTargets> {
    for (let isClosed = false; ; isClosed = true) {
      const targets = await findTargetsOfRun(bus, runId, { sender, known: chain });
      if (isClosed && targets.runIds.size === chain.size) return targets;
      chain = targets.runIds;
      await close(targets);
    }
  }

  for (let pass = 1; pass <= PASSES; pass++) {
    const targets = await (run_id ? closeChain(run_id) : findTargetsOfScope(bus, scope, sender));
    if (!run_id) await close(targets);
    await eraser.erase(targets, { inOrder: run_id !== undefined });
  }
  return { cancelled_runs: cancelled.size, removed: eraser.removed };
}

async function cancelUnlessEnded(
  { principal, command, message }: Parameters<typeof cancelEvents>[0] & { message: QueuedMessage },
  deps: OrchestratorDeps,
): Promise<boolean> {
  const { runs } = deps;
  const run = await runs.load(command.run_id).catch(ignoreUnreadable);
  if (run?.ending) return false;
  if (!run)
    await startQueuedRun({ command, message, initialEvents: cancelEvents({ principal, command }) }, deps);
  const cancelled = await runs
    .apply(command.run_id, { type: "cancel", principal, command })
    .catch(ignoreUnreadable);
  return cancelled !== undefined;
}
