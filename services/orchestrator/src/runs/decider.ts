import { OutputReader, type Transport } from "@tercet/bus";
import type { RunEvent } from "@tercet/contracts";
import { keyOfOutput, type Run } from "@tercet/run";
import { decide, type Input } from "../rules/decide.ts";
import type { Terms } from "../rules/terms.ts";
import { MAX_DECISION_BYTES, OutputsNeededError } from "../tasks/pointer-values.ts";

/** Gives a function that decides about one input, and first reads any stored outputs that the rules turn out to need. */
export function newDecider(
  bus: Transport,
  { before, input, at }: { before: Run | undefined; input: Input; at: string },
): (terms: Terms) => Promise<RunEvent[]> {
  const reader = new OutputReader(bus.blobs, MAX_DECISION_BYTES);
  const tried = new Set<string>();
  return async (terms) => {
    for (;;) {
      try {
        const read_outputs = tried.size > 0 ? { tried, contents: reader.contents } : undefined;
        return decide(before, input, at, { ...terms, read_outputs });
      } catch (error) {
        if (!(error instanceof OutputsNeededError)) throw error;
        await reader.load(error.references);
        for (const reference of error.references) tried.add(keyOfOutput(reference));
      }
    }
  };
}
