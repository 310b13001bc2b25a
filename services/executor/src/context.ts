import type { Outcome, Result } from "@tercet/contracts";
import type { Model } from "@tercet/model";
import type { TaskContext } from "@tercet/runtime";
import type { ClaimFinder } from "./calls/claims.ts";
import type { Toolbox } from "./tools/toolbox.ts";

export interface ExecutorContext extends TaskContext {
  model: Model;
  /** The tools that the step may use. */
  toolbox: Toolbox;
  /** Every tool of this executor, for the reads that the service makes itself. */
  allTools: Toolbox;
  findClaims: ClaimFinder;
}

/** How the work on a step ended. The service adds the rest of a result from the journal. */
export type Ending = Pick<Result, "status" | "output" | "error" | "claims" | "halt">;

export type Parking = Extract<Outcome, { type: "parked" }>;

export const failed = (error: string): Ending => ({ status: "failed", output: null, error });
