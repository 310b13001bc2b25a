import { EXIT } from "./exit-codes.ts";

/** Aborts on the first Ctrl-C, SIGTERM or hang-up. A second Ctrl-C ends the process at once. */
export function watchForInterrupt(): AbortController {
  const controller = new AbortController();
  for (const name of ["SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  let firstInterruptAt: number | undefined;
  process.on("SIGINT", () => {
    firstInterruptAt ??= Date.now();
    // npm passes on a Ctrl-C that this process has already had from the terminal.
    if (Date.now() - firstInterruptAt > 500) process.exit(EXIT.interrupted);
    controller.abort();
  });
  return controller;
}
