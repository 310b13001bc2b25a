import type { StoredMessage, Transport } from "../transport.ts";
import { BACKWARDS_PAGE, scanMessages } from "./reading.ts";

/**
 * The messages that a filter matches, newest first. The server searches only forwards, so this reads one window of
 * sequences after another. The window widens where matches are few, and narrows where they are many.
 */
export async function* searchBackwards(
  bus: Transport,
  filter: string,
  before = Infinity,
): AsyncIterable<StoredMessage> {
  const state = await bus.readStreamState(filter);
  let width = BACKWARDS_PAGE;
  for (let top = Math.min(state.last_sequence, before - 1); top >= Math.max(state.first_sequence, 1); ) {
    const floor = Math.max(top - width, 0);
    const found: StoredMessage[] = [];
    for await (const message of scanMessages(bus, filter, floor))
      if (message.sequence > top || found.push(message) > BACKWARDS_PAGE) break;
    if (found.length > BACKWARDS_PAGE) {
      // No wider than the stretch in which that many were found.
      width = Math.min(Math.ceil(width / 2), (found.at(-1)?.sequence ?? top) - floor);
      continue;
    }
    yield* found.reverse();
    top = floor;
    if (found.length < BACKWARDS_PAGE / 2) width *= 2;
  }
}
