import { InputError, type Json, OUTPUT_KEY } from "@tercet/base";
import { OutputReader, type Transport } from "@tercet/bus";
import type { RunView } from "@tercet/contracts";
import { isStoredOutput, type Run, runViewOf } from "@tercet/run";
import { NotFoundError } from "../errors.ts";

/** A view has each output up to three times, and must still fit in one string of JSON. */
export const CLIENT_OUTPUT_BYTES = 128 * 2 ** 20;

export const newOutputReader = (bus: Transport) => new OutputReader(bus.blobs, CLIENT_OUTPUT_BYTES);

/** The view with its large outputs in the place of their references. The run's answer is read first. */
export function readWholeView(run: Run, reader: OutputReader): Promise<RunView> {
  const view = runViewOf(run);
  return reader.fillIn(view, [view.result, view.output]);
}

export async function readStoredOutput(bus: Transport, reference: Json): Promise<Json> {
  if (!isStoredOutput(reference))
    throw new InputError(`A reference to an output is an object with the key ${OUTPUT_KEY}.`);
  const output: Json | undefined = await newOutputReader(bus).fillIn<Json>(reference);
  if (output === undefined || isStoredOutput(output))
    throw new NotFoundError(`The output ${reference[OUTPUT_KEY]} is no longer stored.`);
  return output;
}
