import { type Contender, groupOfNeed, type Need, ScopeCounts, TurnOrder } from "@tercet/run";

/** The tools of one server may together have this many times the slots of one tool. */
const TOOLS_WORTH_PER_SERVER = 2;

/** A task that has a slot, or waits for one. */
export interface SlotUser extends Contender {
  need: Need;
  /** The size of its message. */
  bytes: number;
  /** Whether the task has begun, and so has its conversation and its files on this worker. */
  hasBegun: boolean;
  /** Whether its model or tool is refusing calls or not answering, which more workers would not mend. */
  isHeldUp(): boolean;
}

interface Group {
  holders: Set<SlotUser>;
  /** Each with the function that tells it that it has its slot. */
  waiting: Map<SlotUser, () => void>;
  order: TurnOrder;
}

/**
 * A worker's slots. Each model and each tool has its own, so that one that is slow or down holds up only the tasks that
 * need it. A task waits for only one slot, and has none meanwhile.
 */
export class Slots {
  readonly size: number;
  readonly #groups = new Map<string, Group>();

  constructor(size: number) {
    this.size = size;
  }

  /** Gives the user a slot for its need, if one is free. */
  tryTake(user: SlotUser): boolean {
    const group = this.#groupOf(user.need);
    const isFree = this.#findFreeNeeds(group)(user.need);
    if (isFree) group.holders.add(user);
    return isFree;
  }

  /** Call this when `tryTake` has failed. `release` ends the wait. */
  waitInLine(user: SlotUser, onTaken: () => void): void {
    this.#groupOf(user.need).waiting.set(user, onTaken);
  }

  /** Frees the user's slot, or takes it out of the line. */
  release(user: SlotUser): void {
    const group = this.#groupOf(user.need);
    group.waiting.delete(user);
    if (group.holders.delete(user) && group.waiting.size > 0) this.#serveNext(group);
    if (group.holders.size + group.waiting.size === 0) this.#groups.delete(groupOfNeed(user.need));
  }

  waitingFor(need: Need): SlotUser[] {
    return [...(this.#groups.get(groupOfNeed(need))?.waiting.keys() ?? [])];
  }

  /** The tasks that are held up, and those that wait behind mostly such tasks. */
  countHeldUp(): number {
    let count = 0;
    for (const group of this.#groups.values())
      count += countHeldUpIn(group) + (isMostlyHeldUp(group) ? group.waiting.size : 0);
    return count;
  }

  isHeldUp(need: Need): boolean {
    const group = this.#groups.get(groupOfNeed(need));
    return group !== undefined && isMostlyHeldUp(group);
  }

  #serveNext(group: Group): void {
    const isFree = this.#findFreeNeeds(group);
    const candidates = [...group.waiting.keys()].filter(({ need }) => isFree(need));
    const next = group.order.takeNext(candidates, new ScopeCounts(group.holders));
    if (!next) return;
    group.holders.add(next);
    group.waiting.get(next)?.();
    group.waiting.delete(next);
  }

  #findFreeNeeds({ holders }: Group): (need: Need) => boolean {
    if (holders.size < this.size) return () => true;
    const taken = new Map<Need, number>();
    for (const { need } of holders) taken.set(need, (taken.get(need) ?? 0) + 1);
    return (need) => holders.size < TOOLS_WORTH_PER_SERVER * this.size && (taken.get(need) ?? 0) < this.size;
  }

  #groupOf(need: Need): Group {
    const name = groupOfNeed(need);
    const group = this.#groups.get(name) ?? {
      holders: new Set(),
      waiting: new Map(),
      order: new TurnOrder(),
    };
    this.#groups.set(name, group);
    return group;
  }
}

const countHeldUpIn = ({ holders }: Group) => [...holders].filter((holder) => holder.isHeldUp()).length;

const isMostlyHeldUp = (group: Group) => 2 * countHeldUpIn(group) > group.holders.size;
