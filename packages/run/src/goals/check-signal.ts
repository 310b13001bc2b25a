import { MAX_SIGNAL_BYTES, type Signal } from "@tercet/contracts";

export function findSignalSizeProblem({ data = {} }: Pick<Signal, "data">): string | undefined {
  return Buffer.byteLength(JSON.stringify(data)) > MAX_SIGNAL_BYTES
    ? `The signal's data is over the limit of ${MAX_SIGNAL_BYTES / 1024} KiB. Send an id, and let a tool fetch the rest.`
    : undefined;
}
