import { createInterface } from "node:readline/promises";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/**
 * Reads one line from the terminal, with `draft` already typed in. Returns `undefined` after Ctrl-C or
 * Ctrl-D, or when the signal aborts.
 */
export async function askForLine(
  question: string,
  { signal, draft = "" }: { signal: AbortSignal; draft?: string },
) {
  if (signal.aborted) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Readline catches Ctrl-C, so the signal is sent again for the command's own handler.
  terminal.once("SIGINT", () => process.kill(process.pid, "SIGINT"));
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  try {
    const line = terminal.question(question, { signal }).catch(() => undefined);
    terminal.write(draft);
    return (await Promise.race([line, closed]))?.trim();
  } finally {
    terminal.close();
  }
}

export async function askYesOrNo(question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await askForLine(`${question} [y/N] `, { signal })) ?? "");
}
