import { readMessages, type StoredMessage, type Transport } from "@tercet/bus";

// The subject of a `queued` or `working` marker has its run's id, and then a mark that begins with a sequence of the
// run's log. Orchestrators may store and remove markers in any order, and the sequence keeps one that is slow from
// removing the marker of a later state.

export function parseMarkerSubject(subject: string): { runId: string; logSequence: number } {
  const [, runId = "", mark = ""] = subject.split(".");
  return { runId, logSequence: Number.parseInt(mark, 10) };
}

/** Resolves to the markers that it removed. */
export async function removeMarkersBefore(
  bus: Transport,
  filter: string,
  logSequence: number,
): Promise<StoredMessage[]> {
  const older = (await readMessages(bus, filter)).filter(
    ({ subject }) => parseMarkerSubject(subject).logSequence < logSequence,
  );
  for (const { subject, sequence } of older) await bus.remove(subject, sequence);
  return older;
}
