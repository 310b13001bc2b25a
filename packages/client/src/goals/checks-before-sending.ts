import { ForbiddenError, FullError, QUEUES, streamOf, type Transport } from "@tercet/bus";
import { Role } from "@tercet/contracts";

/** A client whose key may only submit goals cannot read the bus, and skips these checks. The orchestrator still makes them. */
export function ignoreForbidden(error: unknown): undefined {
  if (error instanceof ForbiddenError) return undefined;
  throw error;
}

/** A stream counts as full while it still has some room, so a burst of goals can safely share one check. */
const ROOM_CHECK_TTL_MS = 250;
const lastRoomChecks = new WeakMap<Transport, { atMs: number; result: Promise<void> }>();

/** Throws `FullError` if a stream that a run needs is full. The queue of goals itself may still have room. */
export async function requireRoomForRun(bus: Transport): Promise<void> {
  const lastCheck = lastRoomChecks.get(bus);
  const isFresh = lastCheck && performance.now() - lastCheck.atMs < ROOM_CHECK_TTL_MS;
  const roomCheck = isFresh
    ? lastCheck
    : { atMs: performance.now(), result: requireRoomInStreams(bus).catch(ignoreForbidden) };
  lastRoomChecks.set(bus, roomCheck);
  await roomCheck.result.catch((error: unknown) => {
    lastRoomChecks.delete(bus);
    throw error;
  });
}

async function requireRoomInStreams(bus: Transport): Promise<void> {
  const streams = ["events", "journal", "reports", ...Role.options.flatMap((role) => QUEUES[role])];
  const states = await Promise.all(streams.map((stream) => bus.readStreamState(stream)));
  const fullStream = streams.find((_, index) => states[index]?.full);
  if (fullStream) throw new FullError(`the stream ${bus.namespace}_${streamOf(fullStream)} is at its limit`);
}
