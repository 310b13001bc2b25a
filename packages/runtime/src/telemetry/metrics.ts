import { type Meter, ValueType } from "@opentelemetry/api";
import type { BusClock, Status } from "@tercet/bus";
import { Ending, type JournalEntry, Judge, type RunEvent, Service, Verdict } from "@tercet/contracts";

const SECONDS = {
  unit: "s",
  advice: { explicitBucketBoundaries: [0.01, 0.05, 0.25, 1, 2.5, 5, 15, 30, 60, 120, 300, 900, 1800] },
};
const WHOLE = { valueType: ValueType.INT };

function instrumentsOn(meter: Meter) {
  return {
    queueWait: meter.createHistogram("tercet.queue.wait", {
      description: "From a message's being stored until it is first taken",
      ...SECONDS,
    }),
    taskTime: meter.createHistogram("tercet.task.duration", {
      description: "From taking a task until reporting it",
      ...SECONDS,
    }),
    tokens: meter.createCounter("tercet.tokens", { description: "Tokens of model calls", ...WHOLE }),
    cost: meter.createCounter("tercet.cost.usd", {
      description: "The cost of model calls that have a price",
    }),
    verdicts: meter.createCounter("tercet.verdicts", { description: "Verdicts on attempts", ...WHOLE }),
    runs: meter.createCounter("tercet.runs", { description: "Runs that have ended", ...WHOLE }),
  };
}

/** Every label's values come from a fixed list in the code, and none from a goal, a model or the config. */
export class Metrics {
  readonly #role: Service;
  readonly #meters: Meter[];
  readonly #instruments: ReturnType<typeof instrumentsOn>[];

  /** With a meter for each place that metrics go to, which may be none. */
  constructor(role: Service, meters: Meter[]) {
    this.#role = role;
    this.#meters = meters;
    this.#instruments = meters.map(instrumentsOn);
    // A series that first appears at 1 shows no increase.
    for (const { runs, verdicts, cost } of this.#instruments) {
      if (role !== "orchestrator") cost.add(0, { role });
      else {
        for (const status of Ending.shape.status.options) runs.add(0, { status });
        for (const verdict of Verdict.shape.verdict.options) {
          for (const judged_by of Judge.exclude(["person"]).options) verdicts.add(0, { verdict, judged_by });
        }
      }
    }
  }

  recordQueueWait(waitedMs: number): void {
    const seconds = Math.max(waitedMs, 0) / 1000;
    for (const { queueWait } of this.#instruments) queueWait.record(seconds, { role: this.#role });
  }

  recordReport(outcome: string, durationMs: number): void {
    for (const { taskTime } of this.#instruments)
      taskTime.record(durationMs / 1000, { role: this.#role, outcome });
  }

  recordJournalEntry(entry: JournalEntry): void {
    // A call's last entry has its whole usage.
    if (entry.type === "call_in_progress" || !("usage" in entry) || !entry.usage) return;
    const role = this.#role;
    const {
      input_tokens,
      output_tokens,
      cache_read_tokens: cache_read,
      cache_write_tokens: cache_write,
      cost_usd,
    } = entry.usage;
    const counts = {
      input: input_tokens - cache_read - cache_write,
      output: output_tokens,
      cache_read,
      cache_write,
    };
    for (const { tokens, cost } of this.#instruments) {
      for (const [type, count] of Object.entries(counts)) tokens.add(count, { role, type });
      cost.add(cost_usd, { role });
    }
  }

  recordEvent(event: RunEvent): void {
    for (const { runs, verdicts } of this.#instruments) {
      if (event.type === "run_ended") runs.add(1, { status: event.status });
      if (event.type === "verdict_recorded")
        verdicts.add(1, { verdict: event.verdict.verdict, judged_by: event.verdict.judged_by });
    }
  }

  observeReadiness(isReady: () => boolean): void {
    for (const meter of this.#meters) {
      meter
        .createObservableGauge("tercet.ready", { description: "1 while this process can consume", ...WHOLE })
        .addCallback((gauge) => gauge.observe(Number(isReady()), { role: this.#role }));
    }
  }

  observeClock(clock: BusClock): void {
    for (const meter of this.#meters) {
      meter
        .createObservableGauge("tercet.clock.skew", {
          description: "How far this machine's clock is ahead of the bus's",
          unit: "s",
        })
        .addCallback((gauge) => gauge.observe(clock.skewMs / 1000, { role: this.#role }));
    }
  }

  /** For the orchestrator, since a role that has no worker cannot report that. */
  observeStatus(read: () => Promise<Status>): void {
    for (const meter of this.#meters) {
      const gauge = (name: string, description: string) =>
        meter.createObservableGauge(`tercet.${name}`, { description });
      const gauges = {
        workers: gauge("workers", "Live processes"),
        queued: gauge("backlog", "Messages that wait for a worker"),
        inHand: gauge("in_hand", "Messages that workers have taken"),
        demand: gauge("demand", "Messages that workers could be working on"),
        queuedRuns: gauge("queued_runs", "Runs that wait for their turn"),
        unserved: gauge("unserved_tasks", "Tasks for a specialist that has no worker"),
        requests: gauge("open_requests", "Requests that wait for a person"),
        waits: gauge("open_waits", "Steps that wait for a time or a signal"),
        dead: gauge("dead_letters", "Messages that could not be handled"),
        notices: gauge("unsent_notices", "Webhook calls that are still owed"),
      };
      meter.addBatchObservableCallback(async (result) => {
        // A gauge that is not observed keeps its last value, which would be a lie.
        const status = await read().catch(() => undefined);
        for (const role of Service.options) {
          result.observe(gauges.workers, status?.roles[role].workers ?? NaN, { role });
          result.observe(gauges.queued, status?.roles[role].queued ?? NaN, { role });
          result.observe(gauges.inHand, status?.roles[role].in_hand ?? NaN, { role });
          result.observe(gauges.demand, status?.roles[role].demand ?? NaN, { role });
        }
        const unserved = Object.values(status?.specialists ?? {}).filter(({ workers }) => workers === 0);
        result.observe(gauges.unserved, status ? unserved.reduce((sum, { queued }) => sum + queued, 0) : NaN);
        result.observe(gauges.queuedRuns, status?.queued_runs ?? NaN);
        result.observe(gauges.requests, status?.open_requests ?? NaN);
        result.observe(gauges.waits, status?.open_waits ?? NaN);
        result.observe(gauges.dead, status?.dead_letters ?? NaN);
        result.observe(gauges.notices, status?.unsent_notices ?? NaN);
      }, Object.values(gauges));
    }
  }
}
