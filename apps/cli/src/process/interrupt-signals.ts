import { EXIT } from "./exit-codes.ts";

/**
 * Returns a controller that aborts on the first Ctrl-C, SIGTERM or SIGHUP. A second Ctrl-C ends the process
 * at once.
 */
export function watchForInterrupt(): AbortController {
  const controller = new AbortController();
  for (const name of ["SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  let firstInterruptAt: number | undefined;
  process.on("SIGINT", () => {
    firstInterruptAt ??= Date.now();
    // npm forwards a Ctrl-C that this process has already had from the terminal, so a signal that follows
    // closely is not a second Ctrl-C.
    if (Date.now() - firstInterruptAt > 500) process.exit(EXIT.interrupted);
    controller.abort();
  });
  return controller;
}
