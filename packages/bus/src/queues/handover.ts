import { whenAborted } from "@tercet/base";
import { type Report, Role } from "@tercet/contracts";
import { ignoreBusError } from "../errors.ts";
import { encodeJson, inlineLimitOf, sendBytes } from "../messages/messages.ts";
import { subjects } from "../subjects.ts";
import type { LiveMessage, StoredMessage, Transport } from "../transport.ts";
import type { Handler } from "./worker.ts";

// A report is handed straight to the orchestrator that issued its task, which has the run in memory. Nothing is lost by
// not storing it, because it is in its journal, and its task stays queued until the report has been logged or queued.

const ISSUER_HEADER = "Tercet-Issuer";
/** An orchestrator that takes longer may be frozen or cut off. If it was only slow, the queued copy changes nothing. */
const PATIENCE_MS = 2_000;
const HANDLED = "handled";
const DECLINED = "declined";

export const headersOfIssuer = (worker: string | undefined): Record<string, string> =>
  worker ? { [ISSUER_HEADER]: worker } : {};

/** Resolves once the task's issuer has handled the report, or else once the report is in the queue of every orchestrator. */
export async function deliverReport(
  bus: Transport,
  report: Report,
  { role, task }: { role: Role; task: StoredMessage },
): Promise<"handed_over" | "queued"> {
  const { body, headers } = encodeJson(report, { task_id: report.task_id });
  const issuer = task.headers[ISSUER_HEADER.toLowerCase()] ?? "";
  const answer =
    /^[\w-]+$/.test(issuer) && body.length <= inlineLimitOf(bus)
      ? await bus
          .request(subjects.handover(role, issuer), body, { headers, timeoutMs: PATIENCE_MS })
          .catch(ignoreBusError)
      : undefined;
  if (answer === HANDLED) return "handed_over";
  await sendBytes(bus, subjects.reports(role), body, { owner: report.run_id, headers });
  return "queued";
}

interface HandoverWorker extends Pick<Handler, "handle"> {
  worker: string;
  slots: number;
  signal: AbortSignal;
}

/**
 * Handles the reports that are handed to this orchestrator, until the signal aborts and they have been answered. It
 * declines one that it has no slot for, or that fails in any way. The queue then shares out the work, retries it and keeps
 * its dead letters.
 */
export async function acceptHandovers(
  bus: Transport,
  { worker, slots, signal, handle }: HandoverWorker,
): Promise<void> {
  const running = new Set<Promise<void>>();

  async function handleAsQueued({ subject, headers, body }: LiveMessage): Promise<void> {
    await bus.clock.sync();
    await handle({
      subject: subjects.reports(Role.parse(subject.split(".")[1])),
      headers,
      body,
      sequence: 0,
      stored_at_ms: bus.clock.now(),
      deliveries: 1,
      mayHaveLostLease: () => false,
    });
  }

  const stopListening = await bus.listen(subjects.handover("*", worker), (message) => {
    if (running.size >= slots) return message.answer(DECLINED);
    const handling = handleAsQueued(message)
      .then(
        () => HANDLED,
        () => DECLINED,
      )
      .then((answer) => {
        running.delete(handling);
        message.answer(answer);
      });
    running.add(handling);
  });
  await whenAborted(signal);
  stopListening();
  await Promise.all(running);
}
