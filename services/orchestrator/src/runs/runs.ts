import { ConflictError, type LoadedRun, loadRun, NO_RUN, subjects, type Transport } from "@tercet/bus";
import type { RunEvent } from "@tercet/contracts";
import { foldEntry, isNarrowed, narrowed, needsAllItems, type Run } from "@tercet/run";
import { exportSpan, isTracing, type Logger, type Metrics, type ServiceContext } from "@tercet/runtime";
import { LRUCache } from "lru-cache";
import { removeLateRecords } from "../erasure/eraser.ts";
import type { RunGate } from "../queueing/run-gate.ts";
import type { Input } from "../rules/decide.ts";
import { type Terms, withTermsRecorded } from "../rules/terms.ts";
import type { Decision } from "../tracing/decision.ts";
import { spansOfDecision } from "../tracing/spans-of-decision.ts";
import { newDecider } from "./decider.ts";
import { settleMessageMarkers, storeMessageMarkers } from "./message-markers.ts";
import { type Change, type PublishDeps, publishChanges } from "./publish.ts";
import { appendToLog } from "./run-log.ts";
import { stopTasks } from "./stop-tasks.ts";

const CACHED_RUNS = 5_000;
const CACHED_STEPS = 50_000;
/** A run that only waits is kept in the cache if it has this many steps, since its log would take long to read again. */
const STEPS_WORTH_KEEPING = 20;

type RunsDeps = Omit<PublishDeps, "bus"> & { gate?: RunGate };

/** When and on what terms an input was first decided on. */
interface Replayed {
  at: string;
  terms: Terms;
}

/** The shell around the rules: load, decide, append, publish. It keeps nothing that the log does not. */
export class Runs {
  readonly #bus: Transport;
  readonly #log: Logger;
  readonly #metrics: Metrics;
  readonly #publishDeps: PublishDeps;
  readonly #cache = new LRUCache<string, LoadedRun>({
    max: CACHED_RUNS,
    maxSize: CACHED_STEPS,
    sizeCalculation: ({ run }) => 1 + (run?.steps.length ?? 0),
  });
  readonly #latestApply = new Map<string, Promise<unknown>>();

  readonly #gate: RunGate | undefined;

  /** With no gate, every run works at once. */
  constructor({ bus, log, metrics }: ServiceContext, { gate, ...publishDeps }: RunsDeps) {
    this.#bus = bus;
    this.#log = log;
    this.#metrics = metrics;
    this.#gate = gate;
    this.#publishDeps = { bus, ...publishDeps };
  }

  /** The run as its log has it now. It may be narrowed. */
  async load(runId: string): Promise<Run | undefined> {
    const loaded = await loadRun(this.#bus, runId, this.#cache.get(runId));
    if (loaded.sequence > (this.#cache.peek(runId)?.sequence ?? 0)) this.#remember(runId, loaded);
    return loaded.run;
  }

  /**
   * Resolves once the input is recorded, and all that follows from it is published. Safe to repeat.
   */
  apply(runId: string, input: Input, replayed?: Replayed): Promise<Run | undefined> {
    // Inputs for one run wait for each other only to avoid lost races within this process. The conditional append is
    // the real guarantee.
    const applied = Promise.allSettled([this.#latestApply.get(runId)]).then(async () => {
      if (input.type === "report" && input.report.outcome.type === "interrupted")
        await settleMessageMarkers(this.#bus, runId);
      const run = await this.#apply(runId, input, replayed);
      return run?.pending_stop && !run.ending ? this.#apply(runId, await stopTasks(this.#bus, run)) : run;
    });
    this.#latestApply.set(runId, applied);
    return applied.finally(() => {
      if (this.#latestApply.get(runId) === applied) this.#latestApply.delete(runId);
    });
  }

  async #apply(runId: string, input: Input, replayed?: Replayed): Promise<Run | undefined> {
    let known = this.#cache.get(runId) ?? NO_RUN;
    for (let isFreshFromLog = false; ; isFreshFromLog = true) {
      const at = replayed?.at ?? this.#bus.clock.timestamp();
      const decision = await this.#decide(known, input, { at, terms: replayed?.terms ?? {} });
      if (!decision) {
        known = await loadRun(this.#bus, runId);
        continue;
      }
      const { events, withdraw } = decision;
      if (events.length > 0) {
        await storeMessageMarkers(this.#bus, runId, events);
        const appended = await appendToLog(this.#bus, runId, known, { at, events }).catch(ignoreConflict);
        if (appended?.run) {
          this.#remember(runId, appended);
          this.#recordTelemetry({ before: known.run, run: appended.run, at, events });
          await this.#publish({ before: known.run, run: appended.run, sequence: appended.sequence });
          return appended.run;
        }
        await withdraw?.();
      } else if (isFreshFromLog) {
        // Whoever recorded this input may have died before publishing.
        this.#remember(runId, known);
        if (known.run) await this.#publish({ before: "unknown", run: known.run, sequence: known.sequence });
        return known.run;
      }
      // The race was lost, or a state that may be stale said to do nothing.
      known = await loadRun(this.#bus, runId, known);
    }
  }

  /**
   * A decision that starts work is made again if the other runs leave no room for all of it. Resolves to `undefined` if
   * the run is narrowed, and the decision needs all of it.
   */
  async #decide({ run: before, sequence }: LoadedRun, input: Input, { at, terms }: Replayed) {
    const decideUnder = newDecider(this.#bus, { before, input, at });
    const lacksItems = (events: RunEvent[]) =>
      before && (needsAllItems(before, events) || (input.type === "label" && isNarrowed(before)));
    const events = await decideUnder(terms);
    if (lacksItems(events)) return undefined;
    const startsWork = events.some(({ type }) => type === "task_issued" || type === "run_released");
    const after = startsWork && this.#gate?.hasSayOver(before) && foldEntry(before, { at, events });
    if (!after || !this.#gate) return { events };

    const clearance = await this.#gate.clear({ before, after, logSequence: sequence });
    const cleared = clearance.terms.queued
      ? await decideUnder(clearance.terms)
      : withTermsRecorded(events, clearance.terms);
    return clearance.terms.queued && lacksItems(cleared)
      ? undefined
      : { events: cleared, withdraw: clearance.withdraw };
  }

  async #publish(change: Change): Promise<void> {
    try {
      await publishChanges(this.#publishDeps, change);
      await this.#gate?.record(change);
    } finally {
      await this.#removeIfErasedMeanwhile(change);
    }
  }

  /** A late task cleans up after itself when it reports. These records would not, even if their input were tried again. */
  async #removeIfErasedMeanwhile({ before, run, sequence }: Change): Promise<void> {
    const hasRecords =
      !before ||
      before === "unknown" ||
      run.ending ||
      run.queued ||
      run.requests_raised > before.requests_raised;
    if (hasRecords && !(await this.#bus.readAt(subjects.events(run.run_id), sequence)))
      await removeLateRecords(this.#bus, run.run_id, { wasHeardFrom: true });
  }

  #remember(runId: string, loaded: LoadedRun): void {
    const { run } = loaded;
    const isWanted =
      run && !run.ending && (run.awaited_tasks.length > 0 || run.steps.length >= STEPS_WORTH_KEEPING);
    if (isWanted) this.#cache.set(runId, { ...loaded, run: narrowed(run) });
    else this.#cache.delete(runId);
  }

  #recordTelemetry(decision: Decision): void {
    const { run, events: decided } = decision;
    for (const event of decided) this.#metrics.recordEvent(event);
    const events = decided.map(({ type }) => type);
    this.#log.info(
      { run_id: run.run_id, trace_id: run.trace.trace_id, events },
      run.ending?.status ?? "decided",
    );
    if (isTracing()) for (const span of spansOfDecision(decision)) exportSpan(span);
  }
}

function ignoreConflict(error: unknown): undefined {
  if (error instanceof ConflictError) return undefined;
  throw error;
}
