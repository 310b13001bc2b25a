import type { HandlingNote } from "@tercet/contracts";
import { FLEET } from "./hashed-blobs.ts";
import { send } from "./messages.ts";
import { read } from "./reading.ts";
import { lastToken, streamOf, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

/** Long enough for a supervisor that restarts slowly, and for a deployment that is switched off over a weekend. */
export const HANDLING_NOTE_TTL_MS = 7 * 86_400_000;

/**
 * What orchestrators tell each other about one queued message, which has no journal as a task has. A note is `begun` while one
 * of them is working on the message, or `declined` by a config that cannot take it.
 */
export class HandlingNotes {
  readonly #bus: Transport;
  readonly #subjectOf: (name: string) => string;

  constructor(
    bus: Transport,
    { subject, sequence, stored_at_ms }: StoredMessage,
    kind: "begun" | "declined",
  ) {
    this.#bus = bus;
    this.#subjectOf = (name) =>
      subjects.handling(`${streamOf(subject)}-${sequence}-${stored_at_ms}`, kind, name);
  }

  async names(): Promise<string[]> {
    return (await read(this.#bus, this.#subjectOf("*"))).map(({ subject }) => lastToken(subject));
  }

  async add(name: string, note: HandlingNote): Promise<void> {
    await send(this.#bus, this.#subjectOf(name), note, { owner: FLEET });
  }

  async remove(name: string): Promise<void> {
    const note = await this.#bus.next(this.#subjectOf(name), 0);
    if (note) await this.#bus.remove(note.subject, note.sequence);
  }
}
