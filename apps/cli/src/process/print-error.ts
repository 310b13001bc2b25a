import { escapeControlCharacters, InputError, messageOf } from "@tercet/base";
import { BusError, NewerFormatError, UnreadableError } from "@tercet/bus";
import { printNotice } from "../terminal/output.ts";
import { EXIT } from "./exit-codes.ts";

/** Prints an error, and returns the exit code. Only a bug in Tercet gets a stack trace. */
export function printError(error: unknown): number {
  const isExpected = [InputError, BusError, NewerFormatError, UnreadableError].some(
    (kind) => error instanceof kind,
  );
  printNotice(
    escapeControlCharacters(
      isExpected ? messageOf(error) : String(error instanceof Error ? error.stack : error),
    ),
  );
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
