import { appendToLog, ConflictError, type LoadedRun, loadRun, NO_RUN, type Transport } from "@tercet/bus";
import type { Run, RunEvent } from "@tercet/contracts";
import {
  exportSpan,
  isTracing,
  type Logger,
  type Metrics,
  type ServiceContext,
  type Webhook,
} from "@tercet/runtime";
import { LRUCache } from "lru-cache";
import { halt } from "./halt.ts";
import type { OtherConfigs } from "./other-configs.ts";
import { type Outlets, publishChanges } from "./publish.ts";
import { decide, type Input } from "./rules/decide.ts";
import { spansClosed } from "./tracing.ts";

const CACHED_RUNS = 5_000;

/** The shell around the rules: load, decide, append, publish. It keeps nothing that the log does not. */
export class Runs {
  readonly #bus: Transport;
  readonly #log: Logger;
  readonly #metrics: Metrics;
  readonly #outlets: Outlets;
  readonly #cache = new LRUCache<string, LoadedRun>({ max: CACHED_RUNS });
  readonly #busy = new Map<string, Promise<unknown>>();

  constructor(
    { bus, log, metrics }: ServiceContext,
    webhooks: Map<string, Webhook>,
    otherConfigs?: OtherConfigs,
  ) {
    this.#bus = bus;
    this.#log = log;
    this.#metrics = metrics;
    this.#outlets = { bus, webhooks, otherConfigs };
  }

  /** Resolves once the input is recorded, and all that follows from it is published. Safe to repeat. */
  apply(runId: string, input: Input): Promise<Run | undefined> {
    // Taking turns only saves lost races within this process. The conditional append is the guarantee.
    const applied = Promise.allSettled([this.#busy.get(runId)]).then(async () => {
      const run = await this.#apply(runId, input);
      return run?.stop && !run.ending ? this.#apply(runId, await halt(this.#bus, run)) : run;
    });
    this.#busy.set(runId, applied);
    return applied.finally(() => {
      if (this.#busy.get(runId) === applied) this.#busy.delete(runId);
    });
  }

  async #apply(runId: string, input: Input): Promise<Run | undefined> {
    const outlets = this.#outlets;
    let known = this.#cache.get(runId) ?? NO_RUN;
    for (let confirmed = false; ; confirmed = true) {
      const at = this.#bus.clock.timestamp();
      const events = decide(known.run, input, at);

      if (events.length > 0) {
        const appended = await appendToLog(this.#bus, runId, known, { at, events }).catch(ignoreConflict);
        if (appended?.run) {
          this.#remember(runId, appended);
          this.#announce(known.run, appended.run, events);
          await publishChanges(outlets, {
            before: known.run,
            run: appended.run,
            sequence: appended.sequence,
          });
          return appended.run;
        }
      } else if (confirmed) {
        // Whoever recorded this input may have died before publishing.
        if (known.run)
          await publishChanges(outlets, { before: "unknown", run: known.run, sequence: known.sequence });
        return known.run;
      }
      // The race was lost, or a state that may be stale said to do nothing.
      known = await loadRun(this.#bus, runId, known);
    }
  }

  #remember(runId: string, loaded: LoadedRun): void {
    if (loaded.run?.awaited.length) this.#cache.set(runId, loaded);
    else this.#cache.delete(runId);
  }

  #announce(before: Run | undefined, run: Run, decided: RunEvent[]): void {
    for (const event of decided) this.#metrics.logged(event);
    const events = decided.map(({ type }) => type);
    this.#log.info(
      { run_id: run.run_id, trace_id: run.trace.trace_id, events },
      run.ending?.status ?? "decided",
    );
    if (isTracing()) for (const span of spansClosed(before, run)) exportSpan(span);
  }
}

function ignoreConflict(error: unknown): undefined {
  if (error instanceof ConflictError) return undefined;
  throw error;
}
