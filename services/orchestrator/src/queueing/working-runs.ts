import { randomUUID } from "node:crypto";
import { ignoreUnreadable, openMessage, sendJson, subjects, type Transport } from "@tercet/bus";
import { RunLine } from "@tercet/contracts";
import { parseMarkerSubject, removeMarkersBefore } from "./marks.ts";

/** One run's place among the working runs. */
export interface Place {
  runId: string;
  line: RunLine;
  /** Set once its marker is on the bus. */
  marker?: { subject: string; sequence: number; storedAtMs: number };
}

/** The runs that are working, on any orchestrator. Each has a marker, which is stored before the run issues a task. */
export class WorkingRuns {
  /** Changes whenever the places do. */
  version = 0;
  readonly #bus: Transport;
  readonly #places = new Set<Place>();
  /** With the places whose markers this process is still storing. */
  readonly #bySubject = new Map<string, Place>();

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  /** A run has two places if two orchestrators have tried to admit it. */
  get places(): Place[] {
    return [...this.#places];
  }

  /** The place counts in this process at once, so that a burst of goals cannot all take the same room. */
  reserve(runId: string, line: RunLine): Place {
    const place = { runId, line };
    this.#places.add(place);
    this.version++;
    return place;
  }

  async store(place: Place, logSequence: number): Promise<void> {
    const subject = subjects.working(place.runId, `${logSequence}-${randomUUID().slice(0, 8)}`);
    this.#bySubject.set(subject, place);
    try {
      const sequence = await sendJson(this.#bus, subject, place.line, { owner: place.runId });
      place.marker = { subject, sequence, storedAtMs: this.#bus.clock.now() };
    } catch (error) {
      this.#bySubject.delete(subject);
      this.#forget(place);
      throw error;
    }
  }

  async giveUp(place: Place): Promise<void> {
    if (place.marker) await this.#bus.remove(place.marker.subject, place.marker.sequence);
    this.#forget(place);
  }

  /** For a run that is not working, as of this entry of its log. */
  async release(runId: string, logSequence: number): Promise<void> {
    for (const { subject } of await removeMarkersBefore(this.#bus, subjects.working(runId, "*"), logSequence))
      this.#forget(this.#bySubject.get(subject));
  }

  /** Resolves to the places that were on the bus at one moment after this call. */
  async refresh(): Promise<Place[]> {
    const stored = this.places.filter(({ marker }) => marker);
    const found = await this.#bus.countBySubject(subjects.working("*", "*"));
    for (const place of stored) if (!found.has(place.marker?.subject ?? "")) this.#forget(place);
    const places = await Promise.all([...found.keys()].map((subject) => this.#load(subject)));
    return places.filter((place) => place !== undefined);
  }

  async #load(subject: string): Promise<Place | undefined> {
    const known = this.#bySubject.get(subject);
    if (known?.marker) return known;
    const message = await this.#bus.readNext(subject, 0);
    const line = message && (await openMessage(this.#bus, message, RunLine).catch(ignoreUnreadable));
    if (!message || !line) return undefined;

    const place = this.#bySubject.get(subject) ?? this.reserve(parseMarkerSubject(subject).runId, line);
    place.marker ??= { subject, sequence: message.sequence, storedAtMs: message.stored_at_ms };
    this.#bySubject.set(subject, place);
    return place;
  }

  #forget(place: Place | undefined): void {
    if (!place || !this.#places.delete(place)) return;
    this.#bySubject.delete(place.marker?.subject ?? "");
    this.version++;
  }
}

/** One line for each run. */
export const linesOf = (places: Place[]) => [
  ...new Map(places.map(({ runId, line }) => [runId, line])).values(),
];
