import {
  loadRun,
  openMessage,
  type QueuedMessage,
  RetryLaterError,
  searchQueuedGoals,
  UnreadableError,
} from "@tercet/bus";
import { type Command, Retry, type RunEvent, Signal, Tell } from "@tercet/contracts";
import { derivedRunId, hasPlanner, isAcceptedOrSkipped, type Run } from "@tercet/run";
import { probeIsBeingErased } from "../erasure/eraser.ts";
import { inheritanceEventsFrom } from "../rules/commands/retries.ts";
import { admitGoalMessage, findRetryProblem, startEventOfRetry } from "./admission.ts";
import { type OrchestratorDeps, startOrRefuseRun, startRun } from "./goals.ts";

// The commands that add a run to a chain, or that go to a chain's latest run. The old run's log names the new run before
// that run starts, and this conditional append ensures that there is only one.

const RETRY_MS = 100;
/** A run that has not started by then never will, because the command that named it has become a dead letter. */
const LONGEST_START_MS = 600_000;

export async function onRetryCommand(
  message: QueuedMessage,
  principal: string,
  deps: OrchestratorDeps,
): Promise<void> {
  const command = await openMessage(deps.bus, message, Retry);
  const run = requireRun(command, (await loadRun(deps.bus, command.run_id)).run);
  const target = {
    run_id: derivedRunId(message, "retry-"),
    problem: await findNextRunProblem(run, { command, message }, deps),
  };
  const old = await deps.runs.apply(command.run_id, { type: "retry", principal, command, ...target });
  if (old?.next_run?.command_id === command.command_id)
    await startNextRun(old, { command, message, principal }, deps);
}

export async function onTellCommand(
  message: QueuedMessage,
  principal: string,
  deps: OrchestratorDeps,
): Promise<void> {
  const command = await openMessage(deps.bus, message, Tell);
  const { command_id, text } = command;
  const sent_at = sentAt(message);
  // A queued goal starts with the message, so that none of its steps can begin first.
  const initialEvents: RunEvent[] = [{ type: "message_received", command_id, principal, text, sent_at }];
  const run = await applyToChain({ command, message, initialEvents }, deps, async (latest) => {
    const next = latest.ending && {
      run_id: derivedRunId(message, "follow-up-"),
      problem: await findNextRunProblem(latest, { command, message }, deps),
    };
    return deps.runs.apply(latest.run_id, { type: "tell", principal, command, sent_at, next });
  });
  if (run.next_run?.command_id === command_id) await startNextRun(run, { command, message, principal }, deps);
}

export async function onSignalCommand(
  message: QueuedMessage,
  principal: string,
  deps: OrchestratorDeps,
): Promise<void> {
  const command = await openMessage(deps.bus, message, Signal);
  const happenedMs = command.happened_at ? Date.parse(command.happened_at) : Infinity;
  const sent_at = new Date(Math.min(happenedMs, message.stored_at_ms)).toISOString();
  await applyToChain({ command, message }, deps, (latest) =>
    deps.runs.apply(latest.run_id, { type: "signal", principal, command, sent_at }),
  );
}

interface ReceivedCommand<Body> {
  command: Body;
  message: QueuedMessage;
}

/** Resolves to the run that has logged the command. A copy of a command stops at the run that logged the first. */
async function applyToChain(
  received: ReceivedCommand<Command> & { initialEvents?: RunEvent[] },
  deps: OrchestratorDeps,
  apply: (run: Run) => Promise<Run | undefined>,
): Promise<Run> {
  const { command, message } = received;
  const load = (runId: string) => deps.runs.load(runId);
  const hasCommand = ({ command_ids }: Run) => command_ids.includes(command.command_id);
  let run = await load(command.run_id);
  if (!run) await startQueuedRun(received, deps);
  for (run ??= requireRun(command, await load(command.run_id)); ; ) {
    if (!run.next_run || hasCommand(run)) {
      // A command that is logged already is applied too, since its orchestrator may have died before it published.
      run = requireRun(command, await apply(run));
      if (hasCommand(run)) return run;
      continue;
    }
    const problem = `Run ${run.next_run.run_id}, which continues ${run.run_id}, has not started.`;
    run = await load(run.next_run.run_id);
    if (run) continue;
    const isTooLate = deps.bus.clock.now() - message.stored_at_ms > LONGEST_START_MS;
    throw isTooLate ? new UnreadableError(problem) : new RetryLaterError(problem, RETRY_MS);
  }
}

/** Does nothing unless the command's run is a goal that is still queued. */
export async function startQueuedRun(
  { command, message, initialEvents }: ReceivedCommand<Command> & { initialEvents?: RunEvent[] },
  deps: OrchestratorDeps,
): Promise<void> {
  const goal = await searchQueuedGoals(deps.bus, command.run_id);
  if (!goal) return;
  const admission = admitGoalMessage(goal, deps.policy, deps.bus.clock.timestamp());
  if (admission.configProblem)
    await deps.otherConfigs.leaveForPeerUnlessAllDeclined(message, admission.configProblem);
  await startOrRefuseRun(admission, { message: goal, deps, initialEvents });
}

async function findNextRunProblem(
  run: Run,
  { command, message }: ReceivedCommand<Retry>,
  { bus, policy, otherConfigs }: OrchestratorDeps,
): Promise<string | undefined> {
  if (await probeIsBeingErased(bus, run)) return `Run ${run.run_id} is being erased.`;
  const problem = findRetryProblem(run, command, policy);
  if (problem) await otherConfigs.leaveForPeerUnlessAllDeclined(message, problem);
  return problem;
}

async function startNextRun(
  old: Run,
  { command, message, principal }: ReceivedCommand<Retry> & { principal: string },
  deps: OrchestratorDeps,
): Promise<void> {
  // An erasure marks a run and then looks for the next, so either it finds that run or its marker is found here.
  if (!old.next_run || (await probeIsBeingErased(deps.bus, old))) return;
  const { run_id, command_id: id, link, text } = old.next_run;
  const origin = { run_id, message, now: deps.bus.clock.timestamp(), setup: command.setup };
  const start = startEventOfRetry(old, origin, deps.policy);
  // With no planner, whoever retries need not review their own text, unless a step has no model to show it to.
  const hasCallsLeft = old.steps.some((state) => state.step.call && !isAcceptedOrSkipped(state));
  const is_read = link === "retry" && !hasPlanner(start.blueprint) && old.plans.length > 0 && !hasCallsLeft;
  const told = text === undefined ? undefined : { id, principal, text, sent_at: sentAt(message), is_read };
  await startRun(start, deps, inheritanceEventsFrom(old, told));
}

export const sentAt = ({ stored_at_ms }: QueuedMessage) => new Date(stored_at_ms).toISOString();

export function requireRun({ run_id }: Command, run: Run | undefined): Run {
  if (!run) throw new UnreadableError(`There is no run ${run_id}.`);
  return run;
}
