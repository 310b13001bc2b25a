import {
  appendToLog,
  ConflictError,
  type LoadedRun,
  loadRun,
  NO_RUN,
  queueOf,
  send,
  type Transport,
} from "@tercet/bus";
import type { Run, TaskRef } from "@tercet/contracts";
import { exportSpan, type Logger } from "@tercet/runtime";
import { LRUCache } from "lru-cache";
import { decide, type Input } from "./rules/decide.ts";
import { taskFor } from "./tasks.ts";
import { spansClosed, traceparentFor } from "./tracing.ts";

const CACHED_RUNS = 5_000;

/** The shell around the rules: load, decide, append, publish. It keeps nothing that the log does not. */
export class Runs {
  readonly #bus: Transport;
  readonly #log: Logger;
  readonly #cache = new LRUCache<string, LoadedRun>({ max: CACHED_RUNS });
  readonly #busy = new Map<string, Promise<unknown>>();

  constructor({ bus, log }: { bus: Transport; log: Logger }) {
    this.#bus = bus;
    this.#log = log;
  }

  /** Resolves once the input is recorded and its tasks are published. Safe to repeat. */
  apply(runId: string, input: Input): Promise<Run | undefined> {
    // Taking turns only saves lost races within this process. The conditional append is the guarantee.
    const applied = Promise.allSettled([this.#busy.get(runId)]).then(() => this.#apply(runId, input));
    this.#busy.set(runId, applied);
    return applied.finally(() => {
      if (this.#busy.get(runId) === applied) this.#busy.delete(runId);
    });
  }

  async #apply(runId: string, input: Input): Promise<Run | undefined> {
    let known = this.#cache.get(runId) ?? NO_RUN;
    for (let confirmed = false; ; confirmed = true) {
      const at = new Date().toISOString();
      const events = decide(known.run, input, at);

      if (events.length > 0) {
        const appended = await appendToLog(this.#bus, runId, known, { at, events }).catch(ignoreConflict);
        if (appended?.run) {
          this.#remember(runId, appended);
          this.#announce(
            known.run,
            appended.run,
            events.map(({ type }) => type),
          );
          await this.#publish(
            appended.run,
            events.flatMap((event) => (event.type === "task_issued" ? [event.task] : [])),
          );
          return appended.run;
        }
      } else if (confirmed) {
        // Whoever recorded this input may have died before publishing.
        if (known.run) await this.#publish(known.run, known.run.awaited);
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

  #announce(before: Run | undefined, run: Run, events: string[]): void {
    this.#log.info(
      { run_id: run.run_id, trace_id: run.trace.trace_id, events },
      run.ending?.status ?? "decided",
    );
    for (const span of spansClosed(before, run)) exportSpan(span);
  }

  async #publish(run: Run, refs: TaskRef[]): Promise<void> {
    const publish = (ref: TaskRef) => {
      const task = taskFor(run, ref);
      const headers = { traceparent: traceparentFor(run, ref) };
      const { task_id } = task;
      // A run's id can be used again after its retention, and its tasks are then no duplicates.
      const id = `${task_id}.${run.trace.span_id}`;
      return send(this.#bus, queueOf(task), task, { owner: run.run_id, task_id, id, headers });
    };
    await Promise.all(refs.map(publish));
  }
}

function ignoreConflict(error: unknown): undefined {
  if (error instanceof ConflictError) return undefined;
  throw error;
}
