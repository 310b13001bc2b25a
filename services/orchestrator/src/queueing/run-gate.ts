import { formatDollars } from "@tercet/base";
import { ignoreBusError, listWorkers, PRESENCE_INTERVAL_MS, type Transport } from "@tercet/bus";
import type { ScopeLimit } from "@tercet/config";
import type { QueueReason, RunLine } from "@tercet/contracts";
import { isWorking, matchesScope, type Run } from "@tercet/run";
import type { Terms } from "../rules/terms.ts";
import { taskNeedsModel } from "../tasks/task-turn.ts";
import { DailySpending } from "./daily-spending.ts";
import { QueuedRuns } from "./queued-runs.ts";
import { lineOf, Room, windowOf } from "./room.ts";
import { linesOf, type Place, WorkingRuns } from "./working-runs.ts";

/** How old this process's view of the other orchestrators' runs may be when it admits one. */
const FRESH_MS = 250;
/** A task may spend this share of what its scope has left for each working run. It then reports, and is given more. */
const SHARE_PER_TASK = 0.1;

type Obstacle = Omit<QueueReason, "needs_model">;

const WORKERS_ARE_BUSY: Obstacle = {
  cause: "workers",
  reason: "The run is queued until earlier runs have finished, because the workers are busy.",
};

/** A decision that has been made, and is not yet in the log. */
export interface Proposal {
  before: Run | undefined;
  after: Run;
  /** Of the latest entry that went into `before`. */
  logSequence: number;
}

export interface Clearance {
  terms: Terms;
  /** Call this if the decision is known not to have been logged. */
  withdraw?(): Promise<void>;
}

/**
 * Says whether a run may issue tasks now. How many runs work in all is only kept near its limit, since each orchestrator
 * sees the others' runs a moment late. A scope's `max_running` is exact.
 */
export class RunGate {
  readonly working: WorkingRuns;
  readonly queued: QueuedRuns;
  /** Called when room has come free here, or a run has been queued. */
  onChange = () => {};
  readonly #bus: Transport;
  readonly #limits: ScopeLimit[];
  readonly #spending: DailySpending;
  readonly #windowOf: typeof windowOf;
  /** The places that have been set aside for the queued runs whose turn it is. */
  readonly #turns = new Map<string, Place>();
  #window: { runs: number; readAtMs: number };
  #room: { room: Room; version: number; counts: Map<ScopeLimit, number> } | undefined;
  #latestRefresh: { atMs: number; done: Promise<unknown> } | undefined;

  constructor(bus: Transport, limits: ScopeLimit[], windowFor = windowOf) {
    this.working = new WorkingRuns(bus);
    this.queued = new QueuedRuns(bus);
    this.#bus = bus;
    this.#limits = limits;
    this.#spending = new DailySpending(bus);
    this.#windowOf = windowFor;
    this.#window = { runs: windowFor([]), readAtMs: -Infinity };
  }

  get room(): Room {
    return this.#currentRoom().room;
  }

  /** Whether a decision about this run that issues tasks has to be cleared. */
  hasSayOver(run: Run | undefined): boolean {
    return !isWorking(run) || this.#costLimitsOf(run?.goal.scope).length > 0;
  }

  async clear(proposal: Proposal): Promise<Clearance> {
    const { before, after } = proposal;
    const issued = after.awaited_tasks.filter((task) => !before?.awaited_tasks.includes(task));
    const needs_model = issued.some((task) => taskNeedsModel(after, task));
    const costLimits = needs_model ? this.#costLimitsOf(after.goal.scope) : [];
    const needsPlace = !isWorking(before) && isWorking(after);
    if (costLimits.length > 0) await this.#spending.readNew();
    if (needsPlace || costLimits.length > 0) await this.refresh(FRESH_MS);

    const taken =
      this.#findSpentLimit(costLimits, after) ??
      (needsPlace ? await this.#takePlace(proposal, needs_model) : undefined);
    if (taken && "cause" in taken && issued.length > 0)
      return { terms: { queued: { ...taken, needs_model } } };
    return {
      terms: { scope_allowance_usd: this.#allowanceUnder(costLimits, after) },
      withdraw:
        taken && "runId" in taken ? () => this.working.giveUp(taken).catch(ignoreBusError) : undefined,
    };
  }

  /** Stores what follows from a decision. Call it after the run's tasks are published, since a queued run's marker is what gets them published after a crash. */
  async record(change: { before: Run | undefined | "unknown"; run: Run; sequence: number }): Promise<void> {
    const { run, sequence } = change;
    const isUnknown = change.before === "unknown";
    const before = change.before === "unknown" ? undefined : change.before;
    const hasLeft = !isWorking(run) && (isUnknown || isWorking(before) || before?.queued !== undefined);
    const hasQueueNews = isUnknown || run.queued !== before?.queued;

    if (run.spent_on_day !== before?.spent_on_day)
      await this.#spending.store(run, this.#costLimitsOf(run.goal.scope));
    if (hasLeft) await this.working.release(run.run_id, sequence);
    if (hasQueueNews) await this.queued.update(run, sequence);
    if (hasLeft || hasQueueNews) this.onChange();
  }

  /** What keeps a run of this line from starting work now, as far as this process knows. */
  findObstacle(line: RunLine, needsModel: boolean): Obstacle | undefined {
    const { room, counts } = this.#currentRoom();
    return (
      (needsModel ? this.#findSpentLimit(this.#costLimitsOf(line.scope)) : undefined) ??
      this.#findFullLimit(line, (limit) => counts.get(limit) ?? 0) ??
      (room.fits(line) ? undefined : WORKERS_ARE_BUSY)
    );
  }

  /** Keeps a place for a queued run while the action tries to admit it. */
  async withTurn(runId: string, line: RunLine, admit: () => Promise<void>): Promise<void> {
    // A run's marker may be stored again during a try. A second place would take the first one's entry, and never be given up.
    if (this.#turns.has(runId)) return;
    const place = this.working.reserve(runId, line);
    this.#turns.set(runId, place);
    try {
      await admit();
    } finally {
      if (this.#turns.get(runId) === place && this.#turns.delete(runId)) await this.working.giveUp(place);
    }
  }

  /** Reads what the other orchestrators have done, unless that was done within this time. */
  async refresh(maxAgeMs: number): Promise<void> {
    const atMs = performance.now();
    if (!this.#latestRefresh || atMs - this.#latestRefresh.atMs >= maxAgeMs)
      this.#latestRefresh = { atMs, done: this.#read() };
    await this.#latestRefresh.done.catch((error: unknown) => {
      this.#latestRefresh = undefined;
      throw error;
    });
  }

  async #read(): Promise<void> {
    await this.working.refresh();
    if (this.#limits.some(({ max_cost_usd_per_day }) => max_cost_usd_per_day)) await this.#spending.readNew();
    const isCrowded = this.queued.size > 0 || 2 * this.working.places.length > this.#windowOf([]);
    if (performance.now() - this.#window.readAtMs < (isCrowded ? 4 * FRESH_MS : PRESENCE_INTERVAL_MS)) return;
    this.#window = { runs: this.#windowOf(await listWorkers(this.#bus)), readAtMs: performance.now() };
    this.#room = undefined;
  }

  /** A run that is released after a restore has its tasks already, so it takes a place whether there is room or not. */
  async #takePlace({ before, after, logSequence }: Proposal, needsModel: boolean): Promise<Place | Obstacle> {
    const { run_id } = after;
    const line = lineOf({ ...after, has_issued_task: before?.has_issued_task });
    const mayBeRefused = !before?.awaited_tasks.length;
    let place = this.#turns.get(run_id);
    this.#turns.delete(run_id);
    if (!place && mayBeRefused) {
      const isBehindOthers = !before?.queued && this.queued.hasLine(line, needsModel);
      const obstacle = this.findObstacle(line, false) ?? (isBehindOthers ? WORKERS_ARE_BUSY : undefined);
      if (obstacle) return obstacle;
    }

    place ??= this.working.reserve(run_id, line);
    await this.working.store(place, logSequence);
    const obstacle = mayBeRefused ? await this.#findLimitFilledBefore(place) : undefined;
    if (obstacle) await this.working.giveUp(place);
    return obstacle ?? place;
  }

  /** The bus puts all markers in one order. Each run counts those before its own, so no two can take the last place. */
  async #findLimitFilledBefore({ runId, line, marker }: Place): Promise<Obstacle | undefined> {
    if (!this.#limitsOf(line.scope).some(({ max_running }) => max_running)) return undefined;
    const isEarlier = (other: Place) =>
      other.runId !== runId && (other.marker?.sequence ?? 0) < (marker?.sequence ?? 0);
    const earlier = linesOf((await this.working.refresh()).filter(isEarlier));
    return this.#findFullLimit(line, (limit) => countUnder(limit, earlier));
  }

  #findFullLimit({ scope }: RunLine, countOf: (limit: ScopeLimit) => number): Obstacle | undefined {
    const full = this.#limitsOf(scope).find((limit) => countOf(limit) >= (limit.max_running ?? Infinity));
    return (
      full && {
        cause: "max_running",
        reason: `The run is queued, because ${JSON.stringify(full.pattern)} has as many runs working as its max_running of ${full.max_running} allows.`,
      }
    );
  }

  #findSpentLimit(limits: ScopeLimit[], run?: Run): Obstacle | undefined {
    const spent = limits.find((limit) => this.#leftUnder(limit, run) <= 0);
    return (
      spent && {
        cause: "max_cost_usd_per_day",
        reason: `The run is queued until 00:00 UTC, because ${JSON.stringify(spent.pattern)} has spent its max_cost_usd_per_day of ${formatDollars(spent.max_cost_usd_per_day ?? 0)}.`,
      }
    );
  }

  #allowanceUnder(limits: ScopeLimit[], run: Run): number | undefined {
    if (limits.length === 0) return undefined;
    const { counts } = this.#currentRoom();
    const shares = limits.map((limit) => this.#leftUnder(limit, run) / (counts.get(limit) || 1));
    return SHARE_PER_TASK * Math.min(...shares);
  }

  #leftUnder(limit: ScopeLimit, run?: Run): number {
    return (limit.max_cost_usd_per_day ?? Infinity) - this.#spending.spentUnder(limit, run);
  }

  #limitsOf(scope: string | undefined): ScopeLimit[] {
    return this.#limits.filter(({ pattern }) => matchesScope(scope, pattern));
  }

  #costLimitsOf(scope: string | undefined): ScopeLimit[] {
    return this.#limitsOf(scope).filter(({ max_cost_usd_per_day }) => max_cost_usd_per_day);
  }

  #currentRoom() {
    const { version } = this.working;
    if (this.#room?.version !== version) {
      const lines = linesOf(this.working.places);
      const counts = new Map(this.#limits.map((limit) => [limit, countUnder(limit, lines)]));
      this.#room = { room: new Room(lines, this.#window.runs), version, counts };
    }
    return this.#room;
  }
}

const countUnder = ({ pattern }: ScopeLimit, lines: RunLine[]) =>
  lines.filter(({ scope }) => matchesScope(scope, pattern)).length;
