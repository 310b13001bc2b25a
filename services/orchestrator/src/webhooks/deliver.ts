import { createHmac } from "node:crypto";
import { runWithTimeLimit } from "@tercet/base";
import {
  LeaveForPeerError,
  lastToken,
  openMessage,
  type QueuedMessage,
  RetryLaterError,
  UnreadableError,
} from "@tercet/bus";
import type { Webhook } from "@tercet/config";
import { WebhookNotice } from "@tercet/contracts";
import { describeConnectionFailure, proxiedFetch } from "@tercet/network";
import type { ServiceContext } from "@tercet/runtime";
import type { OtherConfigs } from "../messages/other-configs.ts";

const TIMEOUT_MS = 10_000;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 600_000;
const GIVE_UP_AFTER_MS = 3 * 86_400_000;

/** A notice names its webhook, and never an address: that comes from this orchestrator's config. */
export async function deliverNotice(
  message: QueuedMessage,
  { webhooks, otherConfigs }: { webhooks: Map<string, Webhook>; otherConfigs: OtherConfigs },
  { bus, giveUpSignal }: ServiceContext,
): Promise<void> {
  const name = lastToken(message.subject);
  const notice = await openMessage(bus, message, WebhookNotice);
  const webhook = webhooks.get(name);
  if (!webhook && (await otherConfigs.listWebhooks()).some(([other]) => other === name))
    throw new LeaveForPeerError(`the webhook ${name} is not in this orchestrator's config`, message);
  const outcome = webhook
    ? await runWithTimeLimit(TIMEOUT_MS, giveUpSignal, (signal) =>
        post(webhook, notice, { nowMs: bus.clock.now(), signal }),
      ).catch((error: unknown) => describeConnectionFailure(error, webhook.url))
    : "it is not in this orchestrator's config";
  if (outcome === undefined) return;

  const problem = `The webhook ${name} was not told: ${outcome === "cut_off" ? "it did not answer in time" : outcome}`;
  const ageMs = bus.clock.now() - message.stored_at_ms;
  if (ageMs > GIVE_UP_AFTER_MS) throw new UnreadableError(problem);
  // Waiting for as long as the notice is old doubles the delay each time. The count of deliveries would not work,
  // since leaving a notice for a peer raises it too.
  throw new RetryLaterError(problem, Math.min(Math.max(ageMs, FIRST_DELAY_MS), LONGEST_DELAY_MS));
}

/**
 * The libraries of Standard Webhooks decode a secret as base64, with or without its prefix. They can also be told that a
 * secret without the prefix is raw text. A receiver accepts a notice if any one signature matches.
 */
function keysOf(secret: string): Buffer[] {
  const bare = secret.replace(/^whsec_/, "");
  return [Buffer.from(bare, "base64"), ...(bare === secret ? [Buffer.from(secret)] : [])];
}

/** Signed as the Standard Webhooks specification says. Gives what went wrong, if anything did. */
async function post(
  { url, secret }: Webhook,
  { id, body }: WebhookNotice,
  { nowMs, signal }: { nowMs: number; signal: AbortSignal },
): Promise<string | undefined> {
  const timestamp = String(Math.floor(nowMs / 1000));
  const signatures = keysOf(secret).map(
    (key) => `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64")}`,
  );
  const response = await proxiedFetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": signatures.join(" "),
    },
    body,
    // A redirect would be an address that the operator did not give.
    redirect: "manual",
    signal,
  });
  await response.body?.cancel();
  return response.ok ? undefined : `it answered ${response.status}`;
}
