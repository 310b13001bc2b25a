import { randomUUID } from "node:crypto";
import {
  FullError,
  type Handler,
  HandlingNotes,
  ignoreBusError,
  pause,
  type QueuedMessage,
  subjects,
  UnreadableError,
} from "@tercet/bus";
import { DEAD_AFTER, type Handlers, Quarantine, type ServiceContext, SUSPECT_AFTER } from "@tercet/runtime";

const RETRY_MS = 200;

const REASON = "Orchestrators kept dying or hanging while they had this message, so it is now a dead letter.";

interface Try {
  kind: "begun" | "telling";
  /** What to do, given how many tries in a row have died. If it throws, their notes stay. */
  actionAfter(deaths: number): () => Promise<unknown>;
}

/**
 * Sets aside a message that keeps killing orchestrators, as a role does with a task. Each try leaves a note on the bus,
 * and one that ends in any way clears them all. A first delivery leaves none, which spares nearly every message the cost.
 */
export function settingAsideFatalMessages(handlers: Handlers, context: ServiceContext): Handlers {
  const { bus, worker, signal, deadline } = context;
  const quarantine = new Quarantine();

  async function tryWithNote(message: QueuedMessage, { kind, actionAfter }: Try): Promise<void> {
    if (message.deliveries === 1) return void (await actionAfter(0)());
    const notes = new HandlingNotes(bus, message, kind);
    const deaths = (await notes.names()).length;
    const act = actionAfter(deaths);
    // The first delivery, which left no note, may have been a death too.
    const leaveQuarantine = deaths + 1 >= SUSPECT_AFTER ? await quarantine.enter(signal) : undefined;
    try {
      signal.throwIfAborted();
      const noted = notes.add(randomUUID(), { worker }).catch(unlessFull);
      await noted.then(act).finally(() => clear(notes));
    } finally {
      leaveQuarantine?.();
    }
  }

  /** It waits out an outage, because a note that stays would count against the message. */
  async function clear(notes: HandlingNotes): Promise<void> {
    const tryToClear = () => notes.clear().then(() => true, ignoreBusError);
    while (!(await tryToClear()) && !deadline.aborted) await pause(RETRY_MS, deadline);
  }

  const guard = ({ handle, onBurial }: Handler): Handler => ({
    handle: (message) =>
      tryWithNote(message, {
        kind: "begun",
        actionAfter(deaths) {
          if (deaths >= DEAD_AFTER) throw new UnreadableError(REASON);
          return () => handle(message);
        },
      }),
    // Telling the run can be as fatal as the message was. So there is no third try, and a goal's second goes without the body.
    onBurial: (message, reason) =>
      tryWithNote(message, {
        kind: "telling",
        actionAfter: (deaths) => async () => {
          if (deaths === 0) await onBurial?.(message, reason);
          if (deaths === 1) await onBurial?.(withoutGoalBody(message), reason);
        },
      }),
  });
  return Object.fromEntries(Object.entries(handlers).map(([queue, handler]) => [queue, guard(handler)]));
}

/** A goal's failed run can do without it. A tick's body is small, and is all that names its run. */
function withoutGoalBody(message: QueuedMessage): QueuedMessage {
  return message.subject === subjects.goals ? { ...message, body: new Uint8Array() } : message;
}

/** A full bus must not hold up the messages whose handling makes room. */
function unlessFull(error: unknown): void {
  if (!(error instanceof FullError)) throw error;
}
