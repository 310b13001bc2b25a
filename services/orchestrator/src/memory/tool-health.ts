import {
  HEALTH_WINDOW,
  ignoreUnreadable,
  openMessage,
  scanMessages,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import { HealthSample, Name, type ToolTally } from "@tercet/contracts";
import { isWorkspaceTool, ownAttempts, type Run, sumTallies } from "@tercet/run";

const FLAKY_AT = { failures: 3, share: 0.25 };

/** A failing test or a missing file says nothing about the workspace's tools. */
export function serverCallsOf(run: Run): ToolTally[] {
  const tallies = ownAttempts(run).flatMap(({ attempt }) => attempt.tools ?? []);
  return sumTallies(tallies.filter(({ tool }) => !isWorkspaceTool(tool) && Name.safeParse(tool).success));
}

export async function recordHealth(bus: Transport, run: Run): Promise<void> {
  const { run_id, ending } = run;
  for (const tally of serverCallsOf(run)) {
    const id = `${run_id}.${run.trace.span_id}.${tally.tool}`;
    await sendJson(
      bus,
      subjects.health(tally.tool),
      { ...tally, run_id, at: ending?.at },
      { owner: run_id, id },
    );
  }
}

/** Follows the samples of every tool. They hold names and counts alone, so all scopes share them. */
export class ToolHealth {
  readonly #bus: Transport;
  readonly #samples = new Map<string, HealthSample[]>();
  #cursor = 0;
  #reading: Promise<void> | undefined;

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  async readFlakyTools(): Promise<ToolTally[]> {
    this.#reading ??= this.#readNew().finally(() => {
      this.#reading = undefined;
    });
    await this.#reading;
    const since = new Date(this.#bus.clock.now() - HEALTH_WINDOW.ms).toISOString();
    return sumTallies([...this.#samples.values()].flat().filter(({ at }) => at > since)).filter(
      ({ calls, failures }) => failures >= FLAKY_AT.failures && failures >= calls * FLAKY_AT.share,
    );
  }

  async #readNew(): Promise<void> {
    for await (const message of scanMessages(this.#bus, subjects.health("*"), this.#cursor)) {
      const sample = await openMessage(this.#bus, message, HealthSample).catch(ignoreUnreadable);
      this.#cursor = message.sequence;
      if (!sample) continue;
      const others = (this.#samples.get(sample.tool) ?? []).filter(({ run_id }) => run_id !== sample.run_id);
      this.#samples.set(sample.tool, [...others, sample].slice(-HEALTH_WINDOW.runs));
    }
  }
}
