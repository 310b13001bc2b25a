import { type HandlingNote, sha256 } from "@tercet/contracts";
import { FLEET } from "./hashed-blobs.ts";
import { send } from "./messages.ts";
import { read } from "./reading.ts";
import { lastToken, streamOf, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

/** Long enough for a supervisor that restarts slowly, and for a deployment that is switched off over a weekend. */
export const HANDLING_NOTE_TTL_MS = 7 * 86_400_000;

/**
 * - `begun`: an orchestrator is working on the message.
 * - `telling`: an orchestrator is telling its run that it has become a dead letter.
 * - `declined`: a config cannot take it.
 * - `buried`: it has become a dead letter. This note holds for every message with the same body.
 */
export type NoteKind = "begun" | "telling" | "declined" | "buried";

/** What orchestrators tell each other about one queued message, which has no journal as a task has. */
export class HandlingNotes {
  readonly #bus: Transport;
  readonly #subjectOf: (name: string) => string;

  constructor(bus: Transport, { subject, sequence, stored_at_ms, body }: StoredMessage, kind: NoteKind) {
    const message = kind === "buried" ? sha256(body) : `${sequence}-${stored_at_ms}`;
    this.#bus = bus;
    this.#subjectOf = (name) => subjects.handling(`${streamOf(subject)}-${message}`, kind, name);
  }

  async names(): Promise<string[]> {
    return (await read(this.#bus, this.#subjectOf("*"))).map(({ subject }) => lastToken(subject));
  }

  async add(name: string, note: HandlingNote): Promise<void> {
    await send(this.#bus, this.#subjectOf(name), note, { owner: FLEET });
  }

  async clear(): Promise<void> {
    for (const { subject, sequence } of await read(this.#bus, this.#subjectOf("*")))
      await this.#bus.remove(subject, sequence);
  }
}
