// Users' programs see each of these as an `InputError` or a `BusError`. The gateway gives each its own HTTP status.

import { InputError } from "@tercet/base";
import { BusError } from "@tercet/bus";

export class NotFoundError extends InputError {}

/** The goal or command is well formed, but the run's state does not allow it. */
export class RefusedError extends InputError {}

/** The bus has stored the command, but no orchestrator has applied it yet. */
export class QueuedError extends BusError {
  /** The run's log will have an event with this id. */
  readonly commandId: string | undefined;

  constructor(message: string, commandId?: string) {
    super(message);
    this.commandId = commandId;
  }
}

export function goalConflictError(runId: string): InputError {
  return new RefusedError(
    `run_id "${runId}" is in conflict with an earlier, different goal. Choose another id.`,
  );
}

export const noSuchRunError = (runId: string) =>
  new NotFoundError(`There is no run ${runId}. To see the runs that there are: tercet list`);
