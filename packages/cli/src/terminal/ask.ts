import { createInterface } from "node:readline/promises";
import type { RequestView } from "@tercet/contracts";
import { tell } from "./output.ts";
import { describeRequest } from "./run-summary.ts";
import { paintFor } from "./style.ts";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Puts a request to the person at the terminal. Gives `undefined` if they leave it open. */
export async function askPerson(request: RequestView, signal: AbortSignal) {
  tell(`\n${describeRequest(request, paintFor(process.stderr))}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const ask = async (question: string) =>
    (await Promise.race([terminal.question(question, { signal }).catch(() => ""), closed])).trim();
  try {
    if (request.kind === "clarification") {
      const text = await ask("Your reply (Enter leaves it open): ");
      return text ? { choice: "reply", text } : undefined;
    }
    for (;;) {
      const [word = "", ...rest] = (
        await ask(`${request.choices.join(", ")}? Add any advice after it (Enter leaves it open): `)
      ).split(" ");
      if (word === "") return undefined;
      const choice = request.choices.find((offered) => offered === word.toLowerCase().replace(/[,:.]$/, ""));
      if (choice) return { choice, text: rest.join(" ") || undefined };
    }
  } finally {
    terminal.close();
  }
}
