import { safe } from "@tercet/contracts";
import { paintFor } from "./style.ts";

/** Data goes to standard output. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown, { compact = false } = {}): void {
  print(safe(JSON.stringify(value, null, compact ? undefined : 2)));
}

/** Progress and advice go to standard error. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function warn(text: string): void {
  tell(paintFor(process.stderr)("yellow", safe(text)));
}
