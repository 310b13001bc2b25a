import { excerpt, InputError } from "@tercet/base";
import type { StoredDeadLetter } from "@tercet/bus";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import { commandName } from "../../terminal/run-summary.ts";
import { type Paint, paintFor, safeLine } from "../../terminal/style.ts";

export async function main(action: "list" | "resend" | "drop", ids: string[], { json }: { json?: boolean }) {
  if (action === "list") return printDeadLetters(json);
  if (ids.length === 0 || !ids.every((id) => /^[1-9]\d*$/.test(id))) {
    throw new InputError(`Name the letters by their numbers: tercet dead ${action} 3 4`);
  }
  return Session.use(async (session) => {
    const { client } = session;
    if (action === "resend" && session.isTemporary) {
      throw new InputError("Sending again needs a lasting stack. Start one with tercet up, or set NATS_URL.");
    }
    for (const id of ids.map(Number)) {
      const runId = action === "drop" ? await client.dropDeadLetter(id) : await client.resendDeadLetter(id);
      if (json) printJson({ id, run_id: runId ?? null }, { compact: true });
      else if (action === "drop") printNotice(`Dropped ${id}.`);
      else
        printNotice(
          `Sent ${id} again.${runId ? ` Follow it with: ${commandName()} watch ${safeLine(runId)}` : ""}`,
        );
    }
    return EXIT.ok;
  });
}

async function printDeadLetters(json: boolean | undefined): Promise<number> {
  const letters = probeNothingHasRun(process.env)
    ? []
    : await Session.use(({ client }) => client.deadLetters());
  if (json) printJson(letters);
  else if (letters.length === 0) printNotice("There are no dead letters.");
  else {
    print(letters.map((letter) => describeDeadLetter(letter, paintFor(process.stdout))).join("\n\n"));
    printNotice(`\nSend one again with "${commandName()} dead resend <number>", or remove it with "drop".`);
  }
  return EXIT.ok;
}

function describeDeadLetter(
  { id, at, subject, run_id, reason, body }: StoredDeadLetter,
  paint: Paint,
): string {
  const title = `${paint("bold", String(id))}  ${safeLine(`${at}  ${subject}${run_id ? `  run ${run_id}` : ""}`)}`;
  return [title, `   ${safeLine(reason)}`, paint("dim", `   ${safeLine(excerpt(body, 100))}`)].join("\n");
}
