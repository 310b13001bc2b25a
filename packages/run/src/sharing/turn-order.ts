import { Priority } from "@tercet/contracts";
import { teamOf } from "./scopes.ts";

/** A run that waits to be admitted, or a task that waits for a slot. */
export interface Contender {
  priority: Priority;
  scope?: string;
  /** When it began to wait. */
  sinceMs: number;
}

/** One turn in this many goes to whoever has waited longest, so that no priority can starve another. */
const TURNS_PER_OLDEST = 8;
/** A scope that is forgotten counts as one that has not had a turn for a long time, which is true of it. */
const REMEMBERED_TURNS = 10_000;

/** How many of some runs or tasks each team and each scope has. */
export class ScopeCounts {
  readonly #byTeam = new Map<string, number>();
  readonly #byScope = new Map<string | undefined, number>();

  constructor(members: Iterable<Pick<Contender, "scope">>) {
    for (const { scope } of members) {
      this.#byTeam.set(teamOf(scope), this.ofTeam(scope) + 1);
      this.#byScope.set(scope, this.ofScope(scope) + 1);
    }
  }

  ofTeam(scope: string | undefined): number {
    return this.#byTeam.get(teamOf(scope)) ?? 0;
  }

  ofScope(scope: string | undefined): number {
    return this.#byScope.get(scope) ?? 0;
  }
}

/**
 * Says whose turn it is. Priority decides first. Then teams take turns, and within a team its scopes do: the one that
 * is being served least goes first, and of two such the one that was served longer ago.
 */
export class TurnOrder {
  #turn = 0;
  readonly #lastTurnOfTeam = new Map<string, number>();
  readonly #lastTurnOfScope = new Map<string | undefined, number>();

  takeNext<T extends Contender>(waiting: Iterable<T>, served: ScopeCounts): T | undefined {
    const isTurnOfOldest = (this.#turn + 1) % TURNS_PER_OLDEST === 0;
    let next: { contender: T; rank: number[] } | undefined;
    for (const contender of waiting) {
      const rank = isTurnOfOldest ? [contender.sinceMs] : this.#rankOf(contender, served);
      if (!next || isBefore(rank, next.rank)) next = { contender, rank };
    }
    if (next) this.#recordTurn(next.contender);
    return next?.contender;
  }

  #rankOf({ priority, scope, sinceMs }: Contender, served: ScopeCounts): number[] {
    return [
      Priority.options.indexOf(priority),
      served.ofTeam(scope),
      this.#lastTurnOfTeam.get(teamOf(scope)) ?? 0,
      served.ofScope(scope),
      this.#lastTurnOfScope.get(scope) ?? 0,
      sinceMs,
    ];
  }

  #recordTurn({ scope }: Contender): void {
    this.#turn++;
    this.#lastTurnOfTeam.set(teamOf(scope), this.#turn);
    this.#lastTurnOfScope.set(scope, this.#turn);
    if (this.#turn % REMEMBERED_TURNS > 0) return;
    for (const lastTurns of [this.#lastTurnOfTeam, this.#lastTurnOfScope] as Map<unknown, number>[])
      for (const [key, turn] of lastTurns) if (turn <= this.#turn - REMEMBERED_TURNS) lastTurns.delete(key);
  }
}

function isBefore(rank: number[], other: number[]): boolean {
  const index = rank.findIndex((value, at) => value !== other[at]);
  return (rank[index] ?? 0) < (other[index] ?? 0);
}
