import { OUTPUT_KEY } from "@tercet/base";
import { MAX_SIGNAL_BYTES, type Signal } from "@tercet/contracts";
import { storedOutputsIn } from "../state/stored-outputs.ts";

export function findSignalDataProblem({ data = {} }: Pick<Signal, "data">): string | undefined {
  if (storedOutputsIn(data).length > 0)
    return `The signal's data has the key ${OUTPUT_KEY}, which is reserved.`;
  return Buffer.byteLength(JSON.stringify(data)) > MAX_SIGNAL_BYTES
    ? `The signal's data is over the limit of ${MAX_SIGNAL_BYTES / 1024} KiB. Send an id, and let a tool fetch the rest.`
    : undefined;
}
