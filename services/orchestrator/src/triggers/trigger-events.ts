import { type Checked, formatProblems, millisecondsIn, sha256 } from "@tercet/base";
import {
  lastToken,
  loadRun,
  NotYetError,
  openMessage,
  type QueuedMessage,
  sendJson,
  subjects,
  UnreadableError,
} from "@tercet/bus";
import type { GoalTrigger, SignalTrigger } from "@tercet/config";
import { type Signal, TriggerEvent } from "@tercet/contracts";
import { admitGoal, findAccessProblem, ownershipOf, principalNamed } from "@tercet/run";
import { startEventOf } from "../messages/admission.ts";
import { isRunOfSameGoal, type OrchestratorDeps, startRun } from "../messages/goals.ts";
import { goalOfEvent, signalOfEvent } from "./fill-templates.ts";
import type { ServedTriggers } from "./served-triggers.ts";

const SHORTEST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 60_000;
/** After an outage, the event that starts a run may be behind a signal whose time is already up. */
const CATCHING_UP_MS = 60_000;

interface EventInHand {
  name: string;
  event: TriggerEvent;
  message: QueuedMessage;
  deps: OrchestratorDeps;
}

/** An event that does not fit starts no run, so its id is still free when the dead letter is sent again. */
export async function onTriggerEvent(
  message: QueuedMessage,
  triggers: ServedTriggers,
  deps: OrchestratorDeps,
): Promise<void> {
  const name = lastToken(message.subject);
  const inHand = { name, message, deps, event: await openMessage(deps.bus, message, TriggerEvent) };
  const trigger = triggers.byName.get(name);
  const action = trigger && "signal" in trigger ? "signal" : "goal";
  if (!trigger || message.subject !== subjects.triggerEvent(action, name))
    return refuse(inHand, ["the orchestrator's config has no such trigger"]);
  if (!matchesSubject(trigger.subject, inHand.event.subject))
    return refuse(inHand, [`the trigger's subject is now ${trigger.subject}`]);
  return "signal" in trigger ? sendSignal(trigger, inHand, triggers.sinceMs) : startGoal(trigger, inHand);
}

async function startGoal(trigger: GoalTrigger, inHand: EventInHand): Promise<void> {
  const { name, event, message, deps } = inHand;
  const { run_id, event_hash, goal } = await requireFit(goalOfEvent(trigger, event), inHand);
  const admitted = await requireFit(admitGoal(goal, deps.policy), inHand);
  const denial =
    trigger.submitter &&
    findAccessProblem(principalNamed(trigger.submitter, deps.policy.access), ownershipOf({ goal }));
  if (denial) throw deadLetterOf(inHand, [denial]);
  const origin = { run_id, message: { ...message, headers: event.headers }, now: deps.bus.clock.timestamp() };
  const start = {
    ...startEventOf(admitted, origin, deps.policy),
    submitter: trigger.submitter,
    trigger: { name, event_hash },
  };
  const run = await startRun(start, deps);
  // The hash finds a copy of the event even if the config has changed the goal since the first copy came. Two events may
  // give the same goal, so the goal decides only about a run that this trigger did not start.
  if (run?.trigger?.name === name ? run.trigger.event_hash === event_hash : isRunOfSameGoal(run, start))
    return;
  throw deadLetterOf(inHand, [`run_id "${run_id}" belongs to a run that another event or goal started`]);
}

async function sendSignal(trigger: SignalTrigger, inHand: EventInHand, sinceMs: number): Promise<void> {
  const { name, event, message, deps } = inHand;
  const { bus } = deps;
  const { run_id, event_hash, data } = await requireFit(signalOfEvent(trigger, event), inHand);
  const { run } = await loadRun(bus, run_id);
  if (!run) {
    const [nowMs, waitMs] = [bus.clock.now(), millisecondsIn(trigger.wait_for_run)];
    const leftMs =
      Math.max(message.stored_at_ms + waitMs, sinceMs + Math.min(waitMs, CATCHING_UP_MS)) - nowMs;
    const delayMs = Math.min((nowMs - message.stored_at_ms) / 2, LONGEST_DELAY_MS, leftMs);
    if (leftMs > 0)
      throw new NotYetError(`run ${run_id} has not started`, Math.ceil(Math.max(delayMs, SHORTEST_DELAY_MS)));
    if (trigger.if_no_run === "drop") return;
    throw deadLetterOf(inHand, [
      `run_id is "${run_id}", and no such run started within ${trigger.wait_for_run}`,
    ]);
  }
  if (trigger.submitter && run.submitter !== trigger.submitter)
    throw deadLetterOf(inHand, [`run_id is "${run_id}", which is not a run of ${trigger.submitter}`]);

  // A run applies each command id once, and that is what makes a second copy of the event harmless.
  const command: Signal = {
    command_id: `event-${sha256(`${name} ${event_hash}`)}`,
    run_id,
    name: trigger.signal,
    data,
    happened_at: event.stored_at,
  };
  await sendJson(bus, subjects.command("signal", `trigger-${name}`), command, { owner: run_id });
}

function requireFit<T>(checked: Checked<T>, inHand: EventInHand): T | Promise<never> {
  return checked.ok ? checked.value : refuse(inHand, checked.problems);
}

/** During a rollout, the event may fit another orchestrator's config. */
async function refuse(inHand: EventInHand, problems: string[]): Promise<never> {
  const error = deadLetterOf(inHand, problems);
  await inHand.deps.otherConfigs.leaveForPeerUnlessAllDeclined(inHand.message, error.message);
  throw error;
}

function deadLetterOf({ name, event }: EventInHand, problems: string[]): UnreadableError {
  return new UnreadableError(
    `The trigger ${name} could not use event ${event.sequence} on ${event.subject}:\n${formatProblems(problems)}`,
  );
}

function matchesSubject(filter: string, subject: string): boolean {
  const [wanted, tokens] = [filter.split("."), subject.split(".")];
  const fitsInLength =
    wanted.at(-1) === ">" ? tokens.length >= wanted.length : tokens.length === wanted.length;
  return fitsInLength && wanted.every((token, index) => ["*", ">", tokens[index]].includes(token));
}
