import { hashOf } from "@tercet/base";
import type { Presence, Priority, RunLine } from "@tercet/contracts";
import { Role } from "@tercet/contracts";
import { blueprintNameOf, needsModel, type Run, ScopeCounts, teamOf } from "@tercet/run";

// How many runs work at once. Enough must work to keep every slot busy. Any more would only make each of them slower.

/** A run's tasks go from role to role, so it takes about a run for each slot of each role. */
const RUNS_PER_SLOT = Role.options.length;
const FEWEST_SLOTS = 16;
/** How many windows of runs may be working, for one of this priority still to be admitted. */
const WINDOWS: Record<Priority, number> = { high: 3, normal: 2, low: 1.5 };

interface Group {
  keyOf(line: RunLine): string;
  /**
   * Runs that are alike may take only this many times the room that is still free. So runs that are all stuck on one
   * model, or a team that sends thousands of goals, leave room for others.
   */
  timesFree: number;
  /**
   * The share of a window that the group gets even when there is no room, until this many windows of runs are working. So
   * it moves on however many others are stuck, or are more urgent.
   */
  assured?: { share: number; withinWindows: number };
}

const GROUPS: Group[] = [
  { keyOf: ({ priority, kind, scope }) => `${priority} ${kind} scope ${scope ?? ""}`, timesFree: 1 },
  {
    keyOf: ({ priority, kind, scope }) => `${priority} ${kind} team ${teamOf(scope)}`,
    timesFree: 3,
    assured: { share: 1 / 48, withinWindows: 4 },
  },
  {
    keyOf: ({ priority, kind }) => `${priority} ${kind}`,
    timesFree: 7,
    assured: { share: 1 / 12, withinWindows: 6 },
  },
];

/** How many runs of one line work at once when there are no others. It grows with the largest role. */
export function windowOf(workers: Presence[]): number {
  const slotsOf = (role: Role) =>
    workers
      .filter(({ service }) => service === role)
      .reduce((sum, { slots, specialists }) => sum + slots * (specialists?.length ?? 1), 0);
  return RUNS_PER_SLOT * Math.max(FEWEST_SLOTS, ...Role.options.map(slotsOf));
}

export function lineOf({ goal, has_issued_task = false }: Run): RunLine {
  const needs = goal.plan?.steps.flatMap((step) => [
    step.call?.tool ?? "",
    needsModel(step) ? "a model" : "",
  ]);
  return {
    priority: goal.priority ?? "normal",
    scope: goal.scope,
    kind: hashOf([blueprintNameOf(goal), [...new Set(needs)].sort()]).slice(0, 12),
    has_begun: has_issued_task,
  };
}

/** A run that has waited midway goes before those that have not begun. */
export const priorityInQueue = ({ priority, has_begun }: RunLine): Priority =>
  has_begun ? "high" : priority;

/** The runs that are working at one moment, and what room they leave. */
export class Room {
  readonly lines: RunLine[];
  readonly scopeCounts: ScopeCounts;
  readonly #window: number;
  readonly #counts = new Map<string, number>();

  constructor(lines: RunLine[], window: number) {
    this.lines = lines;
    this.scopeCounts = new ScopeCounts(lines);
    this.#window = window;
    for (const line of lines)
      for (const key of GROUPS.map(({ keyOf }) => keyOf(line)))
        this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
  }

  fits(line: RunLine): boolean {
    const free = WINDOWS[priorityInQueue(line)] * this.#window - this.lines.length;
    const countIn = ({ keyOf }: Group) => this.#counts.get(keyOf(line)) ?? 0;
    const isAssured = (group: Group) =>
      group.assured &&
      countIn(group) < group.assured.share * this.#window &&
      this.lines.length < group.assured.withinWindows * this.#window;
    return GROUPS.every((group) => countIn(group) < group.timesFree * free) || GROUPS.some(isAssured);
  }
}
