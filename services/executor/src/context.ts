import type { Result, TaskOutcome } from "@tercet/contracts";
import type { Model } from "@tercet/model";
import type { TaskContext } from "@tercet/runtime";
import type { CallOrigin, Toolbox } from "./tools/toolbox.ts";
import type { ClaimReader } from "./writes/claims.ts";

export interface ExecutorContext extends TaskContext {
  model: Model;
  /** The tools that the step may use. */
  toolbox: Toolbox;
  /** Every tool of this executor. The service uses these for the `confirm` reads that it makes itself. */
  allTools: Toolbox;
  origin: CallOrigin;
  readClaims: ClaimReader;
  /** Whether any of these messages to the run is one that the task lacks, and so holds the attempt. */
  isHeldBy(messageIds: string[]): boolean;
  /** Whether this read may be sent before the calls ahead of it have their results. */
  mayJoinReadGroup(callId: string): boolean;
}

/** How the work on a step ended. The service adds the rest of the step's result from the journal. */
export type StepEnding = Pick<Result, "status" | "output" | "error" | "claims" | "halt">;

export type ParkedOutcome = Extract<TaskOutcome, { type: "parked" }>;

/** The call may be neither made nor put to a person until the critic has checked it. */
export const NEEDS_WRITE_CHECK = { type: "needs_write_check" } as const;
export type NeedsWriteCheck = typeof NEEDS_WRITE_CHECK;

/** The attempt goes no further until the planner has read a message to the run. */
export const INTERRUPTED = { type: "interrupted" } as const;
export type Interrupted = typeof INTERRUPTED;

export type ProposalOutcome = Extract<TaskOutcome, { type: "proposed_writes" }>;

export const failedEnding = (error: string): StepEnding => ({ status: "failed", output: null, error });
