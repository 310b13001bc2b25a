import { randomUUID } from "node:crypto";
import {
  FullError,
  type Handler,
  HandlingNotes,
  ignoreBusError,
  pause,
  type QueuedMessage,
  UnreadableError,
} from "@tercet/bus";
import { DEAD_AFTER, type Handlers, Quarantine, type ServiceContext, SUSPECT_AFTER } from "@tercet/runtime";

const RETRY_MS = 200;

const REASON = "Orchestrators kept dying or hanging while they had this message, so it is now a dead letter.";

interface Try {
  kind: "begun" | "telling";
  /** Given how many tries in a row have not ended. It may throw, which leaves their notes as they are. */
  choose(deaths: number): () => Promise<unknown>;
}

/**
 * Sets aside a message that keeps killing orchestrators, as a role does with a task. Each try leaves a note on the bus,
 * and one that ends in any way clears them all. A first delivery leaves none, which spares nearly every message the cost.
 */
export function settingAsideFatalMessages(handlers: Handlers, context: ServiceContext): Handlers {
  const { bus, worker, signal, deadline } = context;
  const quarantine = new Quarantine();

  async function tryWithNote(message: QueuedMessage, { kind, choose }: Try): Promise<void> {
    if (message.deliveries === 1) return void (await choose(0)());
    const notes = new HandlingNotes(bus, message, kind);
    const deaths = (await notes.names()).length;
    const act = choose(deaths);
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
        choose(deaths) {
          if (deaths >= DEAD_AFTER) throw new UnreadableError(REASON);
          return () => handle(message);
        },
      }),
    // Telling the run can be as fatal as the message was. So the second try goes without the body, and there is no third.
    onBurial: (message, reason) =>
      tryWithNote(message, {
        kind: "telling",
        choose: (deaths) => async () => {
          if (deaths < 2)
            await onBurial?.(deaths === 1 ? { ...message, body: new Uint8Array() } : message, reason);
        },
      }),
  });
  return Object.fromEntries(Object.entries(handlers).map(([queue, handler]) => [queue, guard(handler)]));
}

/** A full bus must not hold up the messages whose handling makes room. */
function unlessFull(error: unknown): void {
  if (!(error instanceof FullError)) throw error;
}
