import { randomUUID } from "node:crypto";
import { sleep } from "@tercet/base";
import {
  FullError,
  type Handler,
  ignoreBusError,
  isGoalSubject,
  type QueuedMessage,
  UnreadableError,
} from "@tercet/bus";
import {
  CRASHES_BEFORE_DEAD_LETTER,
  CRASHES_BEFORE_QUARANTINE,
  type Handlers,
  Quarantine,
  type ServiceContext,
} from "@tercet/runtime";
import { HandlingNotes } from "./handling-notes.ts";

const RETRY_MS = 200;

const REASON = "Orchestrators kept dying or hanging while they had this message, so it is now a dead letter.";

interface NotedTry {
  kind: "begun" | "telling";
  /** Chooses what to do, given how many tries in a row have crashed. If it throws, the notes of those tries stay. */
  actionAfter(crashes: number): () => Promise<unknown>;
}

/**
 * Turns a message that keeps killing orchestrators into a dead letter, as a role does with a task. Each try leaves a
 * note on the bus, and a try that ends in any way clears all the notes. A first delivery leaves no note, so nearly all
 * messages cost nothing extra.
 */
export function withFatalMessageGuard(handlers: Handlers, context: ServiceContext): Handlers {
  const { bus, worker, signal, giveUpSignal } = context;
  const quarantine = new Quarantine();

  async function tryWithNote(message: QueuedMessage, { kind, actionAfter }: NotedTry): Promise<void> {
    if (message.deliveries === 1) return void (await actionAfter(0)());
    const notes = new HandlingNotes(bus, message, kind);
    const crashes = (await notes.readNames()).length;
    const act = actionAfter(crashes);
    // The first delivery, which left no note, may have been a death too.
    const leaveQuarantine =
      crashes + 1 >= CRASHES_BEFORE_QUARANTINE ? await quarantine.enter(signal) : undefined;
    try {
      signal.throwIfAborted();
      const noted = notes.add(randomUUID(), { worker }).catch(ignoreFullBus);
      await noted.then(act).finally(() => clear(notes));
    } finally {
      leaveQuarantine?.();
    }
  }

  /** It waits out an outage, because a note that stays would count against the message. */
  async function clear(notes: HandlingNotes): Promise<void> {
    const tryToClear = () => notes.clear().then(() => true, ignoreBusError);
    while (!(await tryToClear()) && !giveUpSignal.aborted) await sleep(RETRY_MS, giveUpSignal);
  }

  const guard = ({ handle, onDeadLetter }: Handler): Handler => ({
    handle: (message) =>
      tryWithNote(message, {
        kind: "begun",
        actionAfter(crashes) {
          if (crashes >= CRASHES_BEFORE_DEAD_LETTER) throw new UnreadableError(REASON);
          return () => handle(message);
        },
      }),
    // Telling the run about the dead letter can crash just as the message did. So the second try leaves out a goal's
    // body, and there is no third.
    onDeadLetter: (message, reason) =>
      tryWithNote(message, {
        kind: "telling",
        actionAfter: (crashes) => async () => {
          if (crashes === 0) await onDeadLetter?.(message, reason);
          if (crashes === 1) await onDeadLetter?.(withoutGoalBody(message), reason);
        },
      }),
  });
  return Object.fromEntries(Object.entries(handlers).map(([queue, handler]) => [queue, guard(handler)]));
}

/**
 * Drops a goal's body, which may be what causes the crash. A tick keeps its body, since only the body names its run.
 */
function withoutGoalBody(message: QueuedMessage): QueuedMessage {
  return isGoalSubject(message.subject) ? { ...message, body: new Uint8Array() } : message;
}

/** A full bus must not hold up the messages whose handling makes room. */
function ignoreFullBus(error: unknown): void {
  if (!(error instanceof FullError)) throw error;
}
