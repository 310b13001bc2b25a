import { escapeControlCharacters } from "@tercet/base";
import type { Printer } from "@tercet/local-stack";
import { paintFor } from "./style.ts";

/** Data goes to standard output. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown, { compact = false } = {}): void {
  print(escapeControlCharacters(JSON.stringify(value, null, compact ? undefined : 2)));
}

/** Progress and advice go to standard error. */
export function printNotice(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printWarning(text: string): void {
  printNotice(paintFor(process.stderr)("yellow", escapeControlCharacters(text)));
}

/** Lets the local stack print its notices and warnings as a command does. */
export const printer: Printer = { printNotice, printWarning };
