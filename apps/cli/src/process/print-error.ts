import { BusError, NewerFormatError, UnreadableError } from "@tercet/bus";
import { InputError, messageOf, safe } from "@tercet/contracts";
import { printNotice } from "../terminal/output.ts";
import { EXIT } from "./exit-codes.ts";

/** Prints an error, and returns the exit code. Only a bug in Tercet gets a stack trace. */
export function printError(error: unknown): number {
  const isExpected = [InputError, BusError, NewerFormatError, UnreadableError].some(
    (kind) => error instanceof kind,
  );
  printNotice(safe(isExpected ? messageOf(error) : String(error instanceof Error ? error.stack : error)));
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
