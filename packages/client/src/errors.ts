import { BusError } from "@tercet/bus";
import { InputError } from "@tercet/contracts";

// To programs these are an `InputError` or a `BusError`. The gateway gives each a status of its own.

export class NotFoundError extends InputError {}

/** Well formed, but the run's state does not allow it. */
export class RefusedError extends InputError {}

/** Stored, and yet to be applied. */
export class QueuedError extends BusError {}

export function noSuchRun(runId: string): InputError {
  return new NotFoundError(`There is no run ${runId}. To see the runs that there are: tercet list`);
}
