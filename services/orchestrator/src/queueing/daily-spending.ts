import { hashOf } from "@tercet/base";
import {
  ignoreUnreadable,
  lastToken,
  openMessage,
  SHARED_BLOB_OWNER,
  scanMessages,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { ScopeLimit } from "@tercet/config";
import { Spending } from "@tercet/contracts";
import type { Run } from "@tercet/run";

const keyOfRun = ({ run_id, trace }: Run) => hashOf([run_id, trace.span_id]).slice(0, 32);
const keyOfLimit = ({ pattern }: ScopeLimit) => hashOf(pattern).slice(0, 16);

/** What has been spent today under each cost limit, on any orchestrator. The day is that of the bus's clock, in UTC. */
export class DailySpending {
  readonly #bus: Transport;
  #today = { day: "", byRun: new Map<string, number>(), byLimit: new Map<string, number>() };
  #cursor = 0;
  #reading: Promise<void> | undefined;

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  /** With a run, it also counts what that run has cost and has yet to store. */
  spentUnder(limit: ScopeLimit, run?: Run): number {
    const { day, byRun, byLimit } = this.#current();
    const own =
      run?.spent_on_day?.day === day ? run.spent_on_day.cost_usd - (byRun.get(keyOfRun(run)) ?? 0) : 0;
    return (byLimit.get(keyOfLimit(limit)) ?? 0) + Math.max(own, 0);
  }

  /** A run's record is its total for the day, so storing it twice counts it once. */
  async store(run: Run, limits: ScopeLimit[]): Promise<void> {
    if (!run.spent_on_day || limits.length === 0) return;
    const spending: Spending = { ...run.spent_on_day, limits: limits.map(keyOfLimit) };
    await sendJson(this.#bus, subjects.spending(keyOfRun(run)), spending, { owner: SHARED_BLOB_OWNER });
    this.#count(keyOfRun(run), spending);
  }

  readNew(): Promise<void> {
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #read(): Promise<void> {
    for await (const message of scanMessages(this.#bus, subjects.spending("*"), this.#cursor)) {
      const spending = await openMessage(this.#bus, message, Spending).catch(ignoreUnreadable);
      this.#cursor = message.sequence;
      if (spending) this.#count(lastToken(message.subject), spending);
    }
  }

  #count(runKey: string, { day, cost_usd, limits }: Spending): void {
    const today = this.#current();
    const added = cost_usd - (today.byRun.get(runKey) ?? 0);
    if (day !== today.day || added <= 0) return;
    today.byRun.set(runKey, cost_usd);
    for (const limit of limits) today.byLimit.set(limit, (today.byLimit.get(limit) ?? 0) + added);
  }

  #current() {
    const day = this.#bus.clock.timestamp().slice(0, 10);
    if (day !== this.#today.day) this.#today = { day, byRun: new Map(), byLimit: new Map() };
    return this.#today;
  }
}
