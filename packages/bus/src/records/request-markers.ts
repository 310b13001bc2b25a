import { scanMessages } from "../messages/reading.ts";
import { lastToken, runIdIn, subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

/** Each open request has a marker, so that requests can be found without reading every log. The oldest comes first. */
export async function* readRequestMarkers(bus: Transport, after = 0) {
  for await (const { subject, sequence } of scanMessages(bus, subjects.request("*", "*"), after))
    yield { run_id: runIdIn(subject), request_id: lastToken(subject), sequence };
}
