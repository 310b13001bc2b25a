import { BusError, NewerFormatError } from "@tercet/bus";
import { InputError } from "@tercet/contracts";
import { EXIT } from "./exit-codes.ts";
import { tell } from "./terminal/output.ts";
import { safe } from "./terminal/style.ts";

/** Prints an error, and gives the exit code. Only a bug in Tercet gets a stack trace. */
export function reportError(error: unknown): number {
  const expected =
    error instanceof InputError || error instanceof BusError || error instanceof NewerFormatError;
  tell(safe(expected ? error.message : String(error instanceof Error ? error.stack : error)));
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
