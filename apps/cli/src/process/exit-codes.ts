import type { RunView } from "@tercet/contracts";

export const EXIT = { ok: 0, failed: 1, badInput: 2, waiting: 3, blocker: 4, interrupted: 130 };

export function exitCodeOf({ status }: RunView): number {
  if (status === "succeeded") return EXIT.ok;
  return status === "waiting" ? EXIT.waiting : EXIT.failed;
}
