import { messageOf, sleep } from "@tercet/base";
import { BusError, ignoreUnreadable, subjects } from "@tercet/bus";
import { isWorking, TurnOrder } from "@tercet/run";
import type { ServiceContext } from "@tercet/runtime";
import type { Runs } from "../runs/runs.ts";
import { parseMarkerSubject } from "./marks.ts";
import type { QueuedRun } from "./queued-runs.ts";
import { priorityInQueue } from "./room.ts";
import type { RunGate } from "./run-gate.ts";
import type { Place } from "./working-runs.ts";

/** How often an orchestrator looks for room that another has made. Its own it knows of at once. */
const POLL_MS = { busy: 100, idle: 1_000 };
const TRIES_AT_ONCE = 32;
const REST_MS = { afterRefusal: 100, afterOutage: 1_000, afterFault: 30_000 };
/** A queued run that has had a place for this long was being admitted by an orchestrator that has died. */
const INTERRUPTED_AFTER_MS = 2_000;
/** A run that is still not working this long after its place was taken never will be. */
const PLACE_CHECK_MS = { first: 15_000, later: 600_000 };
const REASON_UPDATES = { everyMs: 5_000, atOnce: 500 };

/** Admits queued runs as room comes free. Every orchestrator does so, and the runs' logs settle any race. */
export class Dispatcher {
  readonly #gate: RunGate;
  readonly #runs: Pick<Runs, "apply" | "load">;
  readonly #context: Pick<ServiceContext, "bus" | "log" | "signal">;
  readonly #order = new TurnOrder();
  readonly #tries = new Set<Promise<void>>();
  readonly #nextPlaceCheckMs = new WeakMap<Place, number>();
  #nextReasonUpdateMs = 0;

  constructor(
    gate: RunGate,
    runs: Pick<Runs, "apply" | "load">,
    context: Pick<ServiceContext, "bus" | "log" | "signal">,
  ) {
    this.#gate = gate;
    this.#runs = runs;
    this.#context = context;
    gate.onChange = () => this.#admitWhileThereIsRoom();
  }

  /** Goes on until the signal aborts, or the bus fails. */
  async serve(): Promise<void> {
    const { signal } = this.#context;
    const { queued } = this.#gate;
    try {
      for (let idleMs = POLL_MS.idle; !signal.aborted; await sleep(POLL_MS.busy, signal)) {
        idleMs += POLL_MS.busy;
        if (idleMs >= POLL_MS.idle) {
          idleMs = 0;
          await queued.rereadIfBehind();
        } else if (queued.size === 0) continue;
        await queued.readNew();
        await this.#gate.refresh(POLL_MS.busy);
        await this.#checkOldPlaces();
        this.#admitWhileThereIsRoom();
        await this.#updateReasons();
      }
    } finally {
      await Promise.all(this.#tries);
    }
  }

  /** It takes the room in the same turn of the event loop in which that came free, so no new goal can get in first. */
  #admitWhileThereIsRoom(): void {
    const gate = this.#gate;
    while (gate.queued.size > 0 && this.#tries.size < TRIES_AT_ONCE && !this.#context.signal.aborted) {
      const candidates = [...gate.queued.heads(performance.now())]
        .filter(({ marker }) => !gate.findObstacle(marker, marker.needs_model))
        .map((queued) => {
          const { marker } = queued;
          return {
            queued,
            priority: priorityInQueue(marker),
            scope: marker.scope,
            sinceMs: Date.parse(marker.since),
          };
        });
      const next = this.#order.takeNext(candidates, gate.room.scopeCounts)?.queued;
      if (!next) return;
      this.#startTry(next);
    }
  }

  #startTry(queued: QueuedRun): void {
    queued.restsUntilMs = Infinity;
    const attempt = this.#gate
      .withTurn(queued.runId, queued.marker, () => this.#tryToAdmit(queued))
      .then(
        () => REST_MS.afterRefusal,
        (error: unknown) => {
          if (error instanceof BusError) return REST_MS.afterOutage;
          this.#context.log.warn(
            { run_id: queued.runId },
            `The run could not be admitted: ${messageOf(error)}`,
          );
          return REST_MS.afterFault;
        },
      )
      .then((restMs) => {
        queued.restsUntilMs = performance.now() + restMs;
        this.#tries.delete(attempt);
        if (restMs === REST_MS.afterRefusal) this.#admitWhileThereIsRoom();
      });
    this.#tries.add(attempt);
  }

  async #tryToAdmit(queued: QueuedRun): Promise<void> {
    const { bus } = this.#context;
    const marker = await bus.readAt(subjects.queued("*", "*"), queued.sequence);
    const run = marker && (await this.#runs.apply(queued.runId, { type: "admit" }));
    if (run) return;
    if (marker) await bus.remove(marker.subject, marker.sequence);
    this.#gate.queued.forget(queued);
  }

  /** Mends what an orchestrator left when it died between taking a place and publishing the run's tasks. */
  async #checkOldPlaces(): Promise<void> {
    const { working, queued } = this.#gate;
    for (const place of working.places) {
      if (!place.marker) continue;
      const nowMs = this.#context.bus.clock.now();
      const waiting = queued.get(place.runId);
      // A run that a cost limit has queued may still have tasks out, and then has its place from before.
      const wasBeingAdmitted =
        waiting && parseMarkerSubject(place.marker.subject).logSequence >= waiting.logSequence;
      const isOverdue = nowMs - place.marker.storedAtMs > INTERRUPTED_AFTER_MS;
      if (wasBeingAdmitted && isOverdue && waiting.restsUntilMs <= performance.now()) this.#startTry(waiting);

      if (nowMs < (this.#nextPlaceCheckMs.get(place) ?? place.marker.storedAtMs + PLACE_CHECK_MS.first))
        continue;
      this.#nextPlaceCheckMs.set(place, nowMs + PLACE_CHECK_MS.later);
      const run = await this.#runs.load(place.runId).catch(ignoreUnreadable);
      if (!isWorking(run)) await working.giveUp(place);
    }
  }

  /** A run that was queued for one reason may since have come to be held by a limit, or be past a day's end. */
  async #updateReasons(): Promise<void> {
    if (performance.now() < this.#nextReasonUpdateMs) return;
    const outdated: QueuedRun[] = [];
    for (const queued of this.#gate.queued.all()) {
      const { marker } = queued;
      const { cause = marker.cause } = this.#gate.findObstacle(marker, marker.needs_model) ?? {};
      const isNews =
        cause !== marker.cause && (cause !== "workers" || marker.cause === "max_cost_usd_per_day");
      if (isNews && outdated.push(queued) === REASON_UPDATES.atOnce) break;
    }
    this.#nextReasonUpdateMs = performance.now() + REASON_UPDATES.everyMs;
    for (const queued of outdated) await this.#tryToAdmit(queued).catch(ignoreUnreadable);
  }
}
