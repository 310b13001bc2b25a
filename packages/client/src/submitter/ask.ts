import { randomUUID } from "node:crypto";
import { checkStoredValue, runWithSignals, tryParseJson } from "@tercet/base";
import { FORMAT_HEADERS, hasFormat, ignoreBusError, type LiveMessage, subjects } from "@tercet/bus";
import { CommandReply } from "@tercet/contracts";
import type * as z from "zod";
import type { CommandSender } from "../commands/send-command.ts";
import { QueuedError } from "../errors.ts";
import { waitWhileOpen } from "./wait-while-open.ts";

const FIRST_RESEND_MS = 5_000;
const LONGEST_RESEND_MS = 300_000;

/**
 * Sends a command with a submitter's key, and resolves to the orchestrator's reply. A reply is not stored, and so is lost
 * with a connection. The command is therefore sent again, under the same id, until its reply comes.
 */
export async function ask(
  { bus, principal }: CommandSender,
  { subject, fields }: { subject: string; fields: object },
  signal: AbortSignal,
): Promise<CommandReply> {
  const command_id = randomUUID();
  const body = Buffer.from(JSON.stringify({ ...fields, command_id }));
  const answered = new AbortController();
  let reply: CommandReply | undefined;
  const stopListening = await bus.listen(subjects.reply(principal, command_id), (message) => {
    reply ??= readLiveMessage(message, CommandReply);
    if (reply) answered.abort();
  });
  try {
    const send = () => bus.publish(subject, body, { headers: FORMAT_HEADERS });
    await send();
    for (let waitMs = FIRST_RESEND_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_RESEND_MS)) {
      await runWithSignals([signal, answered.signal], (either) => waitWhileOpen(bus, waitMs, either));
      if (reply) return reply;
      if (signal.aborted || bus.status === "closed")
        throw new QueuedError("The command is queued, but no orchestrator has taken it yet.");
      await send().catch(ignoreBusError);
    }
  } finally {
    stopListening();
  }
}

/** Another submitter can have the server send its acknowledgements to any subject. They have no format header. */
export function readLiveMessage<T>(message: LiveMessage, schema: z.ZodType<T>): T | undefined {
  if (!hasFormat(message)) return undefined;
  const checked = checkStoredValue(schema, tryParseJson(Buffer.from(message.body).toString()));
  return checked.ok ? checked.value : undefined;
}
