import {
  ignoreUnreadable,
  isGoalSubject,
  lastToken,
  loadRun,
  openMessage,
  outlineOfGoal,
  readOwnership,
  readRunStart,
  type StoredMessage,
  scanMessages,
  searchIndex,
  subjects,
  type Transport,
} from "@tercet/bus";
import { IndexRow } from "@tercet/contracts";
import {
  isWithinScope,
  mayAccess,
  type Ownership,
  ownershipOf,
  type Principal,
  runIdOfGoalMessage,
  teamOf,
} from "@tercet/run";
import { type ErasureTargets, probeIsErased } from "./eraser.ts";

const ownershipOfGoal = (goal: StoredMessage) => ownershipOf(outlineOfGoal(goal));

/** The runs of a chain share their goal and their work, so one cannot be erased without the others. */
export async function findTargetsOfRun(
  bus: Transport,
  runId: string,
  { sender, known }: { sender: Principal; known: Set<string> },
): Promise<ErasureTargets> {
  const ownership = await readOwnership(bus, runId);
  // With no log to say whose it was, only an erasure that has begun may be finished by a restricted sender.
  const mayErase = ownership
    ? mayAccess(sender, ownership)
    : sender.rules.length === 0 || (await probeIsErased(bus, runId));
  const chain = mayErase ? await readChain(bus, runId) : [];
  const runIds = new Set([...[...known].filter((id) => !chain.includes(id)), ...chain]);
  return {
    runIds,
    hasGoal: (goal) =>
      runIds.has(runIdOfGoalMessage(goal)) &&
      mayAccess(sender, ownershipOfGoal(goal)) &&
      (!ownership || (ownership.scope ?? undefined) === outlineOfGoal(goal).goal.scope),
    hasMemory: ({ source_run_id }) => runIds.has(source_run_id),
  };
}

/** From the chain's two ends to the named run, so that whatever is left after a crash is still linked to that run. */
async function readChain(bus: Transport, runId: string): Promise<string[]> {
  const chain = [runId];
  const load = async (id: string) => (await loadRun(bus, id).catch(ignoreUnreadable))?.run;
  const named = await load(runId);
  for (const link of ["previous_run", "next_run"] as const)
    for (let id = named?.[link]?.run_id; id && !chain.includes(id); id = (await load(id))?.[link]?.run_id)
      chain.unshift(id);
  return chain;
}

export async function findTargetsOfScope(
  bus: Transport,
  scope: string,
  sender: Principal,
): Promise<ErasureTargets> {
  const isTarget = (ownership: Ownership) =>
    isWithinScope(ownership.scope ?? undefined, scope) && mayAccess(sender, ownership);
  const runIds = new Set<string>();
  // The queue is read first, because a goal has its row before it leaves the queue.
  for await (const goal of scanMessages(bus, subjects.goals)) {
    if (!isGoalSubject(goal.subject) || !isTarget(ownershipOfGoal(goal))) continue;
    const runId = runIdOfGoalMessage(goal);
    const ownership = await readOwnership(bus, runId);
    if (ownership && isTarget(ownership)) runIds.add(runId);
  }
  for await (const message of searchIndex(bus, { team: teamOf(scope) })) {
    const runId = lastToken(message.subject);
    const row = await openMessage(bus, message, IndexRow).catch(ignoreUnreadable);
    if (row && !isTarget(row)) continue;
    // The log decides, in case the id has been used again. A row with no log is what a crash has left.
    const start = await readRunStart(bus, runId);
    if (start ? isTarget(ownershipOf(start)) : row || (await probeIsErased(bus, runId))) runIds.add(runId);
  }
  return { runIds, hasGoal: (goal) => isTarget(ownershipOfGoal(goal)), hasMemory: isTarget };
}
