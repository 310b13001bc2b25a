import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { formatEvent } from "../../terminal/event-lines.ts";
import { print, printJson } from "../../terminal/output.ts";
import { paintFor } from "../../terminal/style.ts";

export async function main(runId: string, { json }: { json?: boolean }): Promise<number> {
  const paint = paintFor(process.stdout);
  for (const { at, events } of await withSessionForRun(runId, ({ client }) => client.events(runId))) {
    for (const event of events) {
      if (json) printJson({ at, ...event }, { compact: true });
      else print(`${paint("dim", at)}  ${formatEvent(event, paint)}`);
    }
  }
  return EXIT.ok;
}
