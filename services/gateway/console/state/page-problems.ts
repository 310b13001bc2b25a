import { Changes, useRedrawOn } from "./changes.ts";

// The problems that belong to no one part of a page. When the gateway or the bus is down, every part fails in the same
// words, and those are shown once.

const messageByReader = new Map<object, string>();
const dismissed = new Set<string>();
const unseenFailures = new Set<string>();
const changes = new Changes();

/** `reader` stands for whoever met the outage. With no message, that reader's outage is over. */
export function reportOutage(reader: object, message: string | undefined): void {
  if (messageByReader.get(reader) === message) return;
  if (message === undefined) messageByReader.delete(reader);
  else messageByReader.set(reader, message);
  if (messageByReader.size === 0) dismissed.clear();
  changes.notify();
}

/** A dismissed message comes back only after everything has worked again. */
export function useOutages(): { messages: string[]; dismiss(): void } {
  useRedrawOn(changes);
  const messages = [...new Set(messageByReader.values())].filter((message) => !dismissed.has(message));
  function dismiss() {
    for (const message of messages) dismissed.add(message);
    changes.notify();
  }
  return { messages, dismiss };
}

/** For an action that has failed after its person went to another page. */
export function reportUnseenFailure(message: string): void {
  unseenFailures.add(message);
  changes.notify();
}

export function useUnseenFailures(): { messages: string[]; dismiss(): void } {
  useRedrawOn(changes);
  function dismiss() {
    unseenFailures.clear();
    changes.notify();
  }
  return { messages: [...unseenFailures], dismiss };
}
