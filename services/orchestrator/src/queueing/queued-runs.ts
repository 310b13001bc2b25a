import { ignoreUnreadable, openMessage, scanMessages, sendJson, subjects, type Transport } from "@tercet/bus";
import { QueuedMarker, type RunLine } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { parseMarkerSubject, removeMarkersBefore } from "./marks.ts";
import { lineOf } from "./room.ts";

/** A long queue is read in parts, so that its first runs need not wait for the rest to be read. */
const MARKERS_AT_ONCE = 1_000;

/** A queued run, as this process last knew it. Another orchestrator may have admitted it since. */
export interface QueuedRun {
  runId: string;
  marker: QueuedMarker;
  /** The marker's place in its stream. */
  sequence: number;
  logSequence: number;
  /** It is not tried before this time. While it is being tried, that is never. */
  restsUntilMs: number;
}

const keyOf = ({ priority, kind, has_begun, scope }: RunLine) =>
  `${priority} ${kind} ${has_begun} ${scope ?? ""}`;

/** The runs that wait for their turn. Each has a marker, which every orchestrator reads once. */
export class QueuedRuns {
  readonly #bus: Transport;
  readonly #byId = new Map<string, QueuedRun>();
  /** A run that a cost limit holds must not keep back one that needs no model, so those stand apart. */
  readonly #lines = new Map<string, Map<string, QueuedRun>>();
  #cursor = 0;

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  get size(): number {
    return this.#byId.size;
  }

  get(runId: string): QueuedRun | undefined {
    return this.#byId.get(runId);
  }

  all(): Iterable<QueuedRun> {
    return this.#byId.values();
  }

  hasLine(line: RunLine, needsModel: boolean): boolean {
    return this.#lines.has(`${needsModel} ${keyOf(line)}`);
  }

  /** The first run of each line that may be tried now. */
  *heads(nowMs: number): Iterable<QueuedRun> {
    for (const line of this.#lines.values()) {
      for (const queued of line.values()) {
        if (queued.restsUntilMs > nowMs) continue;
        yield queued;
        break;
      }
    }
  }

  /** Makes the run's markers agree with its state, as of this entry of its log. */
  async update(run: Run, logSequence: number): Promise<void> {
    const { run_id, queued } = run;
    if (queued) {
      const marker = {
        ...lineOf(run),
        cause: queued.cause,
        needs_model: queued.needs_model,
        since: queued.since,
      };
      const subject = subjects.queued(run_id, String(logSequence));
      const sequence = await sendJson(this.#bus, subject, marker, { owner: run_id });
      this.#add({ runId: run_id, marker, sequence, logSequence, restsUntilMs: 0 });
    }
    await removeMarkersBefore(this.#bus, subjects.queued(run_id, "*"), logSequence);
    const known = this.#byId.get(run_id);
    if (known && known.logSequence < logSequence) this.forget(known);
  }

  async readNew(): Promise<void> {
    let count = 0;
    for await (const message of scanMessages(this.#bus, subjects.queued("*", "*"), this.#cursor)) {
      const marker = await openMessage(this.#bus, message, QueuedMarker).catch(ignoreUnreadable);
      this.#cursor = message.sequence;
      if (marker)
        this.#add({
          ...parseMarkerSubject(message.subject),
          marker,
          sequence: message.sequence,
          restsUntilMs: 0,
        });
      if (++count === MARKERS_AT_ONCE) return;
    }
  }

  /** Reads every marker again if some are not known here, as happens when the stream has been made anew. */
  async rereadIfBehind(): Promise<void> {
    const { messages, last_sequence } = await this.#bus.readStreamState(subjects.queued("*", "*"));
    if (last_sequence < this.#cursor || (this.size === 0 && messages > 0)) this.#cursor = 0;
  }

  forget(queued: QueuedRun): void {
    if (this.#byId.get(queued.runId) !== queued) return;
    const key = lineKeyOf(queued);
    this.#byId.delete(queued.runId);
    this.#lines.get(key)?.delete(queued.runId);
    if (this.#lines.get(key)?.size === 0) this.#lines.delete(key);
  }

  #add(queued: QueuedRun): void {
    const known = this.#byId.get(queued.runId);
    if (known && (known.logSequence - queued.logSequence || known.sequence - queued.sequence) >= 0) return;
    const key = lineKeyOf(queued);
    if (known && lineKeyOf(known) !== key) this.forget(known);
    this.#byId.set(queued.runId, queued);
    this.#lines.set(key, (this.#lines.get(key) ?? new Map()).set(queued.runId, queued));
  }
}

const lineKeyOf = ({ marker }: QueuedRun) => `${marker.needs_model} ${keyOf(marker)}`;
