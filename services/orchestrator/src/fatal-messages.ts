import { randomUUID } from "node:crypto";
import {
  bury,
  FullError,
  type Handler,
  HandlingNotes,
  ignoreBusError,
  pause,
  type QueuedMessage,
} from "@tercet/bus";
import { DEAD_AFTER, type Handlers, Quarantine, type ServiceContext, SUSPECT_AFTER } from "@tercet/runtime";

/** Telling a run of its dead letter can be as fatal as the message was, so that is tried only this often. */
const TRIES_TO_TELL = 2;
const RETRY_MS = 200;

const REASON = `${DEAD_AFTER} orchestrators died or hung while they had this message, so it is now a dead letter.`;

/**
 * Sets aside a message that keeps killing orchestrators, as a role does with a task. Each try leaves a note on the bus
 * while it lasts, so the notes that are found count the tries that never ended. A first delivery leaves none, which
 * spares nearly every message the cost.
 */
export function settingAsideFatalMessages(handlers: Handlers, context: ServiceContext): Handlers {
  const { bus, log, worker, signal, deadline } = context;
  const quarantine = new Quarantine();

  async function watched(message: QueuedMessage, act: (deaths: number) => Promise<unknown>): Promise<void> {
    if (message.deliveries === 1) return void (await act(0));
    const notes = new HandlingNotes(bus, message, "begun");
    // The first delivery counts as a death too.
    const deaths = (await notes.names()).length + 1;
    const leaveQuarantine = deaths >= SUSPECT_AFTER ? await quarantine.enter(signal) : undefined;
    const name = randomUUID();
    try {
      signal.throwIfAborted();
      await notes.add(name, { worker }).catch(unlessFull);
      await act(deaths);
    } finally {
      await removeNote(notes, name).finally(leaveQuarantine);
    }
  }

  /** It waits out an outage, because a note that stays would count against the message. */
  async function removeNote(notes: HandlingNotes, name: string): Promise<void> {
    const tryToRemove = () => notes.remove(name).then(() => true, ignoreBusError);
    while (!(await tryToRemove()) && !deadline.aborted) await pause(RETRY_MS, deadline);
  }

  const guard = ({ handle, onBurial }: Handler): Handler => ({
    handle: (message) =>
      watched(message, async (deaths) => {
        if (deaths < DEAD_AFTER) return handle(message);
        log.warn(`Dead letter from ${message.subject}: ${REASON}`);
        await bury(bus, message, { service: "orchestrator", reason: REASON });
        if (deaths < DEAD_AFTER + TRIES_TO_TELL) await onBurial?.(message, REASON);
      }),
    onBurial: onBurial && ((message, reason) => watched(message, () => onBurial(message, reason))),
  });
  return Object.fromEntries(Object.entries(handlers).map(([queue, handler]) => [queue, guard(handler)]));
}

/** A full bus must not hold up the messages whose handling makes room. */
function unlessFull(error: unknown): void {
  if (!(error instanceof FullError)) throw error;
}
