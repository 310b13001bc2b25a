import { OutputReader, type Transport } from "@tercet/bus";
import type { Role, Task } from "@tercet/contracts";
import { keyOfOutput, type Need, storedOutputsIn } from "@tercet/run";
import type { TaskSlot } from "./waiting-room.ts";

const MIB = 2 ** 20;
/** The most that one task is given of stored outputs. It is left with references to the rest. */
export const MAX_TASK_OUTPUT_BYTES = 32 * MIB;
/**
 * What a worker's tasks for one model or tool may have of those at one time. Half as much again is kept for the others, in
 * case that one is down. Working on a value takes about ten times its size.
 */
const BYTES_AT_ONCE: Record<Role, number> = { planner: 16 * MIB, critic: 16 * MIB, executor: 96 * MIB };
/** A task with less than this never waits. */
const SMALL_BYTES = 512 * 1024;

interface OutputContext {
  bus: Transport;
  slot: TaskSlot;
  signal: AbortSignal;
}

/** The tasks that first need one model or tool. */
interface Lane {
  /** With the bytes that each has. */
  holders: Map<TaskSlot, number>;
  /** Each with the function that makes it look again. */
  waiting: Map<TaskSlot, () => void>;
}

const bytesHeldIn = (lanes: Lane[]) =>
  lanes.flatMap(({ holders }) => [...holders.values()]).reduce((sum, bytes) => sum + bytes, 0);

/** Gives tasks the outputs that they have references to, a few large ones at a time. */
export class TaskOutputs {
  readonly #limit: number;
  readonly #lanes = new Map<Need, Lane>();

  constructor(role: Role) {
    this.#limit = BYTES_AT_ONCE[role];
  }

  /** The tasks that wait for bytes which held-up tasks have. */
  countHeldUp(): number {
    return [...this.#lanes.values()]
      .filter(({ holders }) => [...holders.keys()].some((slot) => slot.isHeldUp()))
      .reduce((count, { waiting }) => count + waiting.size, 0);
  }

  async withWholeTask<T extends Task, Outcome>(
    task: T,
    context: OutputContext,
    act: (whole: T) => Promise<Outcome>,
  ): Promise<Outcome> {
    const sizes = new Map(
      storedOutputsIn(task).map((reference) => [keyOfOutput(reference), reference.bytes]),
    );
    if (sizes.size === 0) return act(task);
    const total = [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
    const bytes = total < SMALL_BYTES ? 0 : Math.min(total, this.#limit);

    try {
      await this.#take(bytes, context);
      // What is judged, and what keeps a write from being repeated, come before the rest.
      const first = task.kind === "critique" ? task.result : task.kind === "execute" && task.settled_writes;
      return await act(await new OutputReader(context.bus.blobs, MAX_TASK_OUTPUT_BYTES).fillIn(task, first));
    } finally {
      this.#leave(context.slot);
    }
  }

  /** A lane's tasks take their turns in order, so that many smaller ones cannot keep out a large one. */
  async #take(bytes: number, { slot, signal }: OutputContext): Promise<void> {
    if (bytes === 0) return;
    const lane = this.#lanes.get(slot.firstNeed) ?? { holders: new Map(), waiting: new Map() };
    this.#lanes.set(slot.firstNeed, lane);
    let onWake = () => {};
    const wake = () => onWake();
    lane.waiting.set(slot, wake);
    signal.addEventListener("abort", wake);
    try {
      while (lane.waiting.keys().next().value !== slot || !this.#fits(bytes, lane)) {
        signal.throwIfAborted();
        slot.release();
        await new Promise<void>((resolve) => (onWake = resolve));
      }
    } finally {
      signal.removeEventListener("abort", wake);
    }
    lane.waiting.delete(slot);
    lane.holders.set(slot, bytes);
    this.#wakeFirstOfEachLane();
  }

  #fits(bytes: number, lane: Lane): boolean {
    const reserve = this.#limit / 2;
    return (
      bytesHeldIn([lane]) + bytes <= this.#limit &&
      bytesHeldIn([...this.#lanes.values()]) + Math.min(bytes, reserve) <= this.#limit + reserve
    );
  }

  #leave(slot: TaskSlot): void {
    const lane = this.#lanes.get(slot.firstNeed);
    if (!lane) return;
    lane.holders.delete(slot);
    lane.waiting.delete(slot);
    // A lane that has just had a turn goes behind the others.
    this.#lanes.delete(slot.firstNeed);
    if (lane.holders.size + lane.waiting.size > 0) this.#lanes.set(slot.firstNeed, lane);
    this.#wakeFirstOfEachLane();
  }

  #wakeFirstOfEachLane(): void {
    for (const { waiting } of this.#lanes.values()) waiting.values().next().value?.();
  }
}
