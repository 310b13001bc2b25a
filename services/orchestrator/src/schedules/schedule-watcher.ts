import { readSchedule, SHARED_BLOB_OWNER, sendJson, subjects, type Transport } from "@tercet/bus";
import { nextTick, type Schedule } from "@tercet/config";
import type { CronTiming, FireCommand, ScheduleRecord } from "@tercet/contracts";
import type { ServiceContext } from "@tercet/runtime";
import { updateSchedule } from "./update-schedule.ts";

const RESEND_TICK_MS = 5_000;

/** This orchestrator's schedules. It only says that a tick has come: what follows is decided from the queue. */
export class ScheduleWatcher {
  readonly schedules: Map<string, Schedule>;
  readonly #bus: Transport;
  readonly #startedAt: string;
  /** When to next read each schedule's record. */
  readonly #lookAtMs = new Map<string, number>();

  constructor({ bus }: Pick<ServiceContext, "bus">, schedules = new Map<string, Schedule>()) {
    this.#bus = bus;
    this.#startedAt = bus.clock.timestamp();
    this.schedules = schedules;
  }

  /**
   * The time after which ticks count. If the cron pattern or the zone has changed, as in a rolling upgrade, ticks from
   * before this orchestrator started are not counted as missed.
   */
  ticksCountAfter(record: ScheduleRecord, timing: CronTiming): string {
    return isSame(record, timing) || record.through > this.#startedAt ? record.through : this.#startedAt;
  }

  /** The record of a schedule that has none yet. */
  emptyRecord({ cron, timezone }: CronTiming): ScheduleRecord {
    return { cron, timezone, through: this.#startedAt, firings: [] };
  }

  async sendDueTicks(): Promise<void> {
    for (const [name, { settings }] of this.schedules) {
      const lookAtMs = this.#lookAtMs.get(name);
      if (lookAtMs !== undefined && this.#bus.clock.now() < lookAtMs) continue;
      const known = lookAtMs === undefined ? undefined : await readSchedule(this.#bus, name);
      const record = known ?? (await this.#register(name, settings));
      const due_at = nextTick(settings, this.ticksCountAfter(record, settings));
      const dueMs = due_at ? Date.parse(due_at) : Infinity;
      if (dueMs <= this.#bus.clock.now())
        await this.#sendTick({ command_id: `tick-${dueMs}`, schedule: name, due_at });
      this.#lookAtMs.set(name, dueMs);
    }
  }

  /** From here on, a tick that passes with no orchestrator up counts as missed. */
  #register(name: string, timing: CronTiming): Promise<ScheduleRecord> {
    return updateSchedule(this.#bus, name, (record) => {
      if (!record) return this.emptyRecord(timing);
      if (isSame(record, timing)) return record;
      return {
        ...this.emptyRecord(timing),
        through: this.ticksCountAfter(record, timing),
        firings: record.firings,
      };
    });
  }

  /** Every orchestrator sends the tick, and the id lets the server drop the copies. */
  async #sendTick(fire: FireCommand): Promise<void> {
    const id = `${fire.schedule}.${fire.command_id}.${Math.floor(this.#bus.clock.now() / RESEND_TICK_MS)}`;
    await sendJson(this.#bus, subjects.command("fire", "orchestrator"), fire, {
      owner: SHARED_BLOB_OWNER,
      id,
    });
  }
}

const isSame = (a: CronTiming, b: CronTiming) => a.cron === b.cron && a.timezone === b.timezone;
