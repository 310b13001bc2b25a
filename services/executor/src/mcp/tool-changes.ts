import type { Client } from "@modelcontextprotocol/client";
import { sleep } from "@tercet/base";

const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 60_000;

/**
 * Calls `onChanged` whenever the server's tools may have changed, for as long as the client is connected.
 *
 * In the newer protocol a client must subscribe. The SDK's `listChanged` option would not connect until the subscription
 * is acknowledged, which a proxy that buffers responses prevents, and would not subscribe again after a server restarts.
 */
export async function watchForToolChanges(
  client: Client,
  { onChanged, signal }: { onChanged(): void; signal: AbortSignal },
): Promise<void> {
  client.setNotificationHandler("notifications/tools/list_changed", onChanged);
  if (client.getProtocolEra() !== "modern" || !client.getServerCapabilities()?.tools?.listChanged) return;
  for (let retryMs = FIRST_RETRY_MS; client.transport && !signal.aborted; await sleep(retryMs, signal)) {
    const subscription = await client.listen({ toolsListChanged: true }, { signal }).catch(() => undefined);
    if (subscription && !subscription.honoredFilter.toolsListChanged) return subscription.close();
    retryMs = subscription ? FIRST_RETRY_MS : Math.min(2 * retryMs, LONGEST_RETRY_MS);
    // A change before the subscription began was not announced.
    if (subscription) onChanged();
    await subscription?.closed;
  }
}
