import { OutputReader, type Transport } from "@tercet/bus";
import type { Role, Task } from "@tercet/contracts";
import { keyOfOutput, storedOutputsIn } from "@tercet/run";
import type { TaskSlot } from "./waiting-room.ts";

const MIB = 2 ** 20;
/** The most that one task is given of stored outputs. It is left with references to the rest. */
export const MAX_TASK_OUTPUT_BYTES = 32 * MIB;
/** What a worker's tasks may have of those at one time. Working on a value takes about ten times its size. */
const BYTES_AT_ONCE: Record<Role, number> = { planner: 16 * MIB, critic: 16 * MIB, executor: 96 * MIB };
/** A task with less than this never waits. */
const SMALL_BYTES = 512 * 1024;

interface OutputContext {
  bus: Transport;
  slot: TaskSlot;
  signal: AbortSignal;
}

/** Gives tasks the outputs that they have references to, a few large ones at a time. */
export class TaskOutputs {
  readonly #limit: number;
  readonly #waiting = new Set<() => void>();
  #inUse = 0;

  constructor(role: Role) {
    this.#limit = BYTES_AT_ONCE[role];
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

    await this.#take(bytes, context);
    try {
      // What is judged, and what keeps a write from being repeated, come before the rest.
      const first = task.kind === "critique" ? task.result : task.kind === "execute" && task.settled_writes;
      return await act(await new OutputReader(context.bus.blobs, MAX_TASK_OUTPUT_BYTES).fillIn(task, first));
    } finally {
      this.#inUse -= bytes;
      this.#wakeFirst();
    }
  }

  /** Tasks take their turns in order, so that many smaller ones cannot keep out a large one. */
  async #take(bytes: number, { slot, signal }: OutputContext): Promise<void> {
    if (bytes === 0) return;
    let onWake = () => {};
    const wake = () => onWake();
    this.#waiting.add(wake);
    signal.addEventListener("abort", wake);
    try {
      while (this.#waiting.values().next().value !== wake || this.#inUse + bytes > this.#limit) {
        signal.throwIfAborted();
        slot.release();
        await new Promise<void>((resolve) => (onWake = resolve));
      }
      this.#inUse += bytes;
    } finally {
      signal.removeEventListener("abort", wake);
      this.#waiting.delete(wake);
      this.#wakeFirst();
    }
  }

  #wakeFirst(): void {
    this.#waiting.values().next().value?.();
  }
}
