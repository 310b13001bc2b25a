import { sha256 } from "@tercet/base";
import {
  lastToken,
  readMessages,
  SHARED_BLOB_OWNER,
  type StoredMessage,
  sendJson,
  streamOf,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { HandlingNote } from "@tercet/contracts";

/**
 * These words are stored in subjects, so they must not change.
 *
 * - `begun`: an orchestrator is working on the message.
 * - `telling`: an orchestrator is telling the run that the message has become a dead letter.
 * - `declined`: an orchestrator's config cannot handle the message.
 * - `buried`: the message has become a dead letter. This note holds for every message with the same body.
 */
export type NoteKind = "begun" | "telling" | "declined" | "buried";

/**
 * Notes that orchestrators leave for each other about one queued message. A task has a journal for this purpose, and
 * other messages do not.
 */
export class HandlingNotes {
  readonly #bus: Transport;
  readonly #subjectOf: (name: string) => string;

  constructor(bus: Transport, { subject, sequence, stored_at_ms, body }: StoredMessage, kind: NoteKind) {
    const message = kind === "buried" ? sha256(body) : `${sequence}-${stored_at_ms}`;
    this.#bus = bus;
    this.#subjectOf = (name) => subjects.handling(`${streamOf(subject)}-${message}`, kind, name);
  }

  async readNames(): Promise<string[]> {
    return (await readMessages(this.#bus, this.#subjectOf("*"))).map(({ subject }) => lastToken(subject));
  }

  async add(name: string, note: HandlingNote): Promise<void> {
    await sendJson(this.#bus, this.#subjectOf(name), note, { owner: SHARED_BLOB_OWNER });
  }

  async clear(): Promise<void> {
    for (const { subject, sequence } of await readMessages(this.#bus, this.#subjectOf("*")))
      await this.#bus.remove(subject, sequence);
  }
}
