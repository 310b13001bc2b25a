import { randomUUID } from "node:crypto";
import { check, sleep, valueOrThrow } from "@tercet/base";
import {
  followMessages,
  ignoreBusError,
  openMessage,
  SHARED_BLOB_OWNER,
  sendJson,
  subjects,
} from "@tercet/bus";
import { EraseCommand, Erasure } from "@tercet/contracts";
import { QueuedError } from "../errors.ts";
import type { CommandOptions, CommandSender } from "./send-command.ts";

export type EraseTarget = { run_id: string } | { scope: string };

const POLL_MS = 20;

/** A large scope takes long, so by default this waits with no limit. */
export async function sendErase(
  { bus, principal }: CommandSender,
  target: EraseTarget & Pick<EraseCommand, "rules">,
  { signal = new AbortController().signal }: CommandOptions,
): Promise<Erasure> {
  const command = valueOrThrow(check(EraseCommand, { ...target, command_id: randomUUID() }), "The erasure");
  const subject = subjects.command("erase", principal);
  const sequence = await sendJson(bus, subject, command, { owner: SHARED_BLOB_OWNER });
  for await (const message of followMessages(bus, subjects.erasure(command.command_id), 0, signal)) {
    // The command names what was erased, and leaves its queue a moment after its outcome is stored.
    while (!signal.aborted && (await bus.readAt(subject, sequence).catch(ignoreBusError)))
      await sleep(POLL_MS, signal);
    return openMessage(bus, message, Erasure);
  }
  throw new QueuedError(
    "The erasure is queued, and has not finished yet. It goes on by itself. Try: tercet doctor",
  );
}
