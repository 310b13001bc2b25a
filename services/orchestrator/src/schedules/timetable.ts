import { FLEET, readSchedule, send, subjects, type Transport, updateSchedule } from "@tercet/bus";
import { type Fire, nextTick, type ScheduleRecord, type Timing } from "@tercet/contracts";
import type { Schedule, ServiceContext } from "@tercet/runtime";

const RING_AGAIN_MS = 5_000;

/** This orchestrator's schedules. It only says that a tick has come: what follows is decided from the queue. */
export class Timetable {
  readonly schedules: Map<string, Schedule>;
  readonly #bus: Transport;
  readonly #startedAt: string;
  /** Nothing is read for a schedule until then. */
  readonly #lookAtMs = new Map<string, number>();

  constructor({ bus }: Pick<ServiceContext, "bus">, schedules = new Map<string, Schedule>()) {
    this.#bus = bus;
    this.#startedAt = bus.clock.timestamp();
    this.schedules = schedules;
  }

  /** Times that were never in force have no missed ticks. Two configs meet like this during a rolling upgrade. */
  ticksCountAfter(record: ScheduleRecord, timing: Timing): string {
    return isSame(record, timing) || record.through > this.#startedAt ? record.through : this.#startedAt;
  }

  /** The record of a schedule that has none yet. */
  blank({ cron, timezone }: Timing): ScheduleRecord {
    return { cron, timezone, through: this.#startedAt, firings: [] };
  }

  async ring(): Promise<void> {
    for (const [name, { terms }] of this.schedules) {
      const lookAtMs = this.#lookAtMs.get(name);
      if (lookAtMs !== undefined && this.#bus.clock.now() < lookAtMs) continue;
      const known = lookAtMs === undefined ? undefined : await readSchedule(this.#bus, name);
      const record = known ?? (await this.#register(name, terms));
      const due_at = nextTick(terms, this.ticksCountAfter(record, terms));
      const dueMs = due_at ? Date.parse(due_at) : Infinity;
      if (dueMs <= this.#bus.clock.now())
        await this.#announce({ command_id: `tick-${dueMs}`, schedule: name, due_at });
      this.#lookAtMs.set(name, dueMs);
    }
  }

  /** From here on, a tick that passes with no orchestrator up counts as missed. */
  #register(name: string, timing: Timing): Promise<ScheduleRecord> {
    return updateSchedule(this.#bus, name, (record) => {
      if (!record) return this.blank(timing);
      if (isSame(record, timing)) return record;
      return {
        ...this.blank(timing),
        through: this.ticksCountAfter(record, timing),
        firings: record.firings,
      };
    });
  }

  /** The id makes one message of those that all the orchestrators send. */
  async #announce(fire: Fire): Promise<void> {
    const id = `${fire.schedule}.${fire.command_id}.${Math.floor(this.#bus.clock.now() / RING_AGAIN_MS)}`;
    await send(this.#bus, subjects.command("fire", "orchestrator"), fire, { owner: FLEET, id });
  }
}

const isSame = (a: Timing, b: Timing) => a.cron === b.cron && a.timezone === b.timezone;
