import {
  ignoreUnreadable,
  loadRun,
  openMessage,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { SignalTrigger } from "@tercet/config";
import { Signal, TriggerEvent } from "@tercet/contracts";
import { type Run, sleepingSteps } from "@tercet/run";
import { signalOfEvent } from "./fill-templates.ts";
import type { ServedTriggers } from "./served-triggers.ts";

/** A stream that cannot be read holds up the end of a wait for no longer than this. */
const LONGEST_DELAY_MS = 300_000;
/** An event for a run that exists leaves the queue at once, so it is among the latest. */
const EVENTS_SEARCHED = 1_000;

/**
 * Whether a trigger may yet bring a signal that was in time for a wait which this tick would end, as it may after an
 * outage. An event goes from the user's stream to the triggers' queue, and then to the commands. It is stored in each
 * place before it leaves the one before, so the places are searched in that order.
 */
export async function probeSignalIsOnItsWay(
  { run_id, due_at, message }: { run_id: string; due_at: string; message: StoredMessage },
  { bus, triggers }: { bus: Transport; triggers?: ServedTriggers },
): Promise<boolean> {
  const sending = [...(triggers?.byName ?? [])].filter(
    (entry): entry is [string, SignalTrigger] => "signal" in entry[1],
  );
  if (!triggers || sending.length === 0) return false;
  if (bus.clock.now() > Math.max(message.stored_at_ms, triggers.sinceMs) + LONGEST_DELAY_MS) return false;
  const { run } = await loadRun(bus, run_id);
  if (!run) return false;
  const dueSignals = sleepingSteps(run).flatMap(
    ({ step, waited }) => (waited?.until && waited.until <= due_at && step.wait?.signal) || [],
  );
  for (const [name, trigger] of sending.filter(([, { signal }]) => dueSignals.includes(signal))) {
    if (!(await triggers.probeHasCopied(name, Date.parse(due_at)))) return true;
    if (await probeEventIsQueued(bus, [name, trigger], run)) return true;
    for await (const queued of scanMessages(bus, subjects.command("signal", `trigger-${name}`)))
      if (isOfChain(run, (await openMessage(bus, queued, Signal).catch(ignoreUnreadable))?.run_id))
        return true;
  }
  return false;
}

const isOfChain = ({ run_id, first_run_id = run_id }: Run, id: string | undefined) =>
  id === run_id || id === first_run_id;

async function probeEventIsQueued(
  bus: Transport,
  [name, trigger]: [string, SignalTrigger],
  run: Run,
): Promise<boolean> {
  const subject = subjects.triggerEvent("signal", name);
  const { last_sequence } = await bus.readStreamState(subject);
  for await (const queued of scanMessages(bus, subject, Math.max(last_sequence - EVENTS_SEARCHED, 0))) {
    const event = await openMessage(bus, queued, TriggerEvent).catch(ignoreUnreadable);
    const signal = event && signalOfEvent(trigger, event);
    if (signal?.ok && isOfChain(run, signal.value.run_id)) return true;
  }
  return false;
}
