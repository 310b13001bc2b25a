import { type QueuedMessage, taskIdOfMessage, turnOfTask, WaitingForSlotError } from "@tercet/bus";
import { type Need, parseTaskId } from "@tercet/run";
import type { ServiceContext } from "../lifecycle/service.ts";
import { recordWait } from "../telemetry/task-spans.ts";
import { Slots, type SlotUser } from "./slots.ts";

/** The most tasks that wait here for one model or tool server, and their size. The rest wait in the queue. */
const MOST_WAITING = { tasks: 500, bytes: 16 * 2 ** 20 };
/** This many models and tool servers can have a full line before the worker stops taking tasks. */
const FULL_LINES = 8;
/** A task that has begun takes far more room than one that has not, so only this many for each slot may wait. */
const BEGUN_WAITING_PER_SLOT = 4;
/** After this long, a task that has not begun is offered to the other workers. It keeps its place in every line. */
const PATIENCE_MS = { least: 1_000, most: 10_000 };
const CROWDED_DELAY_MS = 5_000;
/** A task that is due again takes a moment to reach a worker. */
const REDELIVERY_MS = 1_000;
const REMEMBERED_NEEDS = 10_000;

/** A task's hold on its worker's slots. */
export interface TaskSlot {
  /** What the task needed when it began. */
  readonly firstNeed: Need;
  isHeldUp(): boolean;
  /**
   * Gives up the slot that the task has, and waits for one for this need. Throws a `RetryLaterError` if too many tasks
   * are waiting, so call it only where the task could be taken up again from its journal.
   */
  moveTo(need: Need, signal: AbortSignal): Promise<void>;
  /** Takes one more slot if one is free, for a call beside the task's own. Returns the function that frees it. */
  tryTakeAnother(need: Need): (() => void) | undefined;
  /** The task counts as held up whenever the test says so, until the action has ended. */
  watchForHoldUp<T>(isHeldUp: () => boolean, action: Promise<T>): Promise<T>;
  release(): void;
}

/**
 * Where the tasks of one queue wait for their slots. A worker takes more tasks than it can start, because only then can it
 * start the urgent ones first, and get past those whose model is down.
 */
export class WaitingRoom {
  readonly #slots: Slots;
  readonly #context: ServiceContext;
  /** What each task that was sent back to the queue midway was waiting for, by its id. */
  readonly #laterNeeds = new Map<string | undefined, Need>();
  /** The tasks that found their line full and are waiting in the queue, in the order in which they are due again. */
  readonly #turnedAway = new Map<string | undefined, { need: Need; untilMs: number }>();

  constructor(context: ServiceContext) {
    this.#slots = new Slots(context.slots);
    this.#context = context;
  }

  /** How many tasks the worker may have, whether they work or wait. */
  get capacity(): number {
    return FULL_LINES * (MOST_WAITING.tasks + this.#slots.size);
  }

  countHeldUp(): number {
    this.#forgetTasksThatAreDue();
    const turnedAway = [...this.#turnedAway.values()].filter(({ need }) => this.#slots.isHeldUp(need));
    return this.#slots.countHeldUp() + turnedAway.length;
  }

  /** Resolves once the task has a slot for the first thing that it needs. Throws to put the task back in its queue. */
  async enter(message: QueuedMessage): Promise<TaskSlot> {
    const taskId = taskIdOfMessage(message);
    const { priority, scope, need } = turnOfTask(message);
    this.#turnedAway.delete(taskId);
    const user: SlotUser = {
      priority,
      scope,
      sinceMs: message.stored_at_ms,
      need: this.#laterNeeds.get(taskId) ?? need,
      hasBegun: false,
      isHeldUp: () => false,
      bytes: message.body.length,
    };
    const hasSlot = this.#slots.tryTake(user) || (await this.#waitToBegin(user, taskId));
    this.#laterNeeds.delete(taskId);
    user.hasBegun = true;
    return this.#slotOf(user, { taskId, hasSlot });
  }

  /** Resolves to false for a task of a stopped run, which only has to report, and needs no slot for that. */
  async #waitToBegin(user: SlotUser, taskId: string | undefined): Promise<boolean> {
    const { bus, signal, stops } = this.#context;
    const isCrowded = this.#isCrowded(user);
    const waitedMs = bus.clock.now() - user.sinceMs;
    const patienceMs = Math.min(Math.max(waitedMs / 2, PATIENCE_MS.least), PATIENCE_MS.most);
    if (!isCrowded && (await this.#waitForSlot(user, { signal, patienceMs }))) return true;

    const runId = parseTaskId(taskId)?.run_id;
    if (runId && !signal.aborted && (await stops.probeStopped(runId))) return false;
    if (!isCrowded) throw new WaitingForSlotError(0);
    this.#forgetTasksThatAreDue();
    const untilMs = performance.now() + CROWDED_DELAY_MS + REDELIVERY_MS;
    this.#turnedAway.set(taskId, { need: user.need, untilMs });
    throw new WaitingForSlotError(CROWDED_DELAY_MS);
  }

  #forgetTasksThatAreDue(): void {
    for (const [taskId, { untilMs }] of this.#turnedAway) {
      if (untilMs > performance.now()) return;
      this.#turnedAway.delete(taskId);
    }
  }

  /** A line always has room for a task of high priority, and for the first task of a scope. */
  #isCrowded({ need, priority, scope }: SlotUser): boolean {
    const line = this.#slots.waitingFor(need);
    const bytes = line.reduce((sum, waiter) => sum + waiter.bytes, 0);
    const fullness = Math.max(line.length / MOST_WAITING.tasks, bytes / MOST_WAITING.bytes);
    const isFavoured = priority === "high" || !line.some((waiter) => waiter.scope === scope);
    return fullness >= (isFavoured ? 2 : 1);
  }

  #waitForSlot(
    user: SlotUser,
    { signal, patienceMs }: { signal: AbortSignal; patienceMs?: number },
  ): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (hasSlot: boolean) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        if (!hasSlot) this.#slots.release(user);
        resolve(hasSlot);
      };
      const giveUp = () => end(false);
      const timer = patienceMs === undefined ? undefined : setTimeout(giveUp, patienceMs);
      signal.addEventListener("abort", giveUp);
      this.#slots.waitInLine(user, () => end(true));
      if (signal.aborted) giveUp();
    });
  }

  #slotOf(user: SlotUser, { taskId, hasSlot }: { taskId: string | undefined; hasSlot: boolean }): TaskSlot {
    const release = () => {
      this.#slots.release(user);
      hasSlot = false;
    };
    return {
      firstNeed: user.need,
      isHeldUp: () => user.isHeldUp(),
      release,
      moveTo: async (need, signal) => {
        if (hasSlot && need === user.need) return;
        release();
        user.need = need;
        if (!this.#slots.tryTake(user)) {
          this.#requireRoomToWait(user, taskId);
          const sinceMs = performance.now();
          const wasGivenSlot = await this.#waitForSlot(user, { signal });
          recordWait("slot", performance.now() - sinceMs, { "tercet.wait.need": need });
          if (!wasGivenSlot) throw signal.reason;
        }
        hasSlot = true;
      },
      tryTakeAnother: (need) => {
        const extra = { ...user, need, isHeldUp: () => false };
        return this.#slots.tryTake(extra) ? () => this.#slots.release(extra) : undefined;
      },
      watchForHoldUp(isHeldUp, action) {
        user.isHeldUp = isHeldUp;
        return action.finally(() => {
          user.isHeldUp = () => false;
        });
      },
    };
  }

  #requireRoomToWait({ need }: SlotUser, taskId: string | undefined): void {
    const begun = this.#slots.waitingFor(need).filter(({ hasBegun }) => hasBegun);
    if (begun.length < BEGUN_WAITING_PER_SLOT * this.#slots.size) return;
    if (this.#laterNeeds.size >= REMEMBERED_NEEDS) this.#laterNeeds.clear();
    this.#laterNeeds.set(taskId, need);
    throw new WaitingForSlotError(0);
  }
}
