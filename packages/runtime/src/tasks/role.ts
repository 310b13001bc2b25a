import type { JournalWriter, QueuedMessage, Stops } from "@tercet/bus";
import type { Price, Role, Task, TaskOutcome } from "@tercet/contracts";
import type * as z from "zod";
import type { ServiceContext } from "../lifecycle/service.ts";
import type { BudgetMeter } from "./budget-meter.ts";
import type { TaskSlot } from "./waiting-room.ts";

/** Its `signal` and `giveUpSignal` both abort, too, when the task's run is stopped. */
export interface TaskContext extends ServiceContext {
  /** The work so far, with what earlier resumptions wrote. */
  journal: JournalWriter;
  meter: BudgetMeter;
  slot: TaskSlot;
  price: Price | undefined;
  /** Reads the run's stop markers. A run that has been erased counts as stopped. */
  probeStops(): Promise<Stops>;
  /** As `probeStops`, but it may go by what this worker has heard, so it must not clear a write. */
  recallStops(): Promise<Stops>;
}

/** A fault that is the model's own, and not that of the API or of a service. */
export class UnusableAnswerError extends Error {
  override name = "UnusableAnswerError";
}

export interface RoleDefinition<T extends Task> {
  role: Role;
  schema: z.ZodType<T>;
  /**
   * A role that changes nothing can start a new conversation after a fault, in case the old conversation was the
   * cause.
   */
  afterFault: "carry_on" | "begin_again";
  /** Throws a `RetryLaterError` to hand the task back, for later or for another copy, before anything is journaled. */
  beforeClaim?(task: T, message: QueuedMessage): Promise<void>;
  /**
   * Runs again after a crash, with the journal as it was left. A `RetryLaterError` hands the task back, and any other
   * error becomes a fault for a person to decide about.
   */
  perform(task: T, context: TaskContext): Promise<TaskOutcome>;
}

export interface Assignment<T extends Task> extends RoleDefinition<T> {
  task: T;
  message: QueuedMessage;
  slot: TaskSlot;
}
