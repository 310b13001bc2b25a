import { type Json, pointerTokensOf, valueAt } from "@tercet/base";
import type { StoredOutput } from "@tercet/contracts";
import {
  isStoredOutput,
  keyOfOutput,
  parseIfJsonText,
  partAt,
  type Run,
  type StepState,
  stepOf,
  storedOutputsIn,
  withStoredOutputs,
} from "@tercet/run";

/** The most that one decision reads of stored outputs. */
export const MAX_DECISION_BYTES = 32 * 2 ** 20;
export const TOO_LARGE_TO_READ = `over the limit of ${MAX_DECISION_BYTES / 2 ** 20} MiB, or no longer stored`;

/** The rules cannot read the bus, so the shell reads these and has the decision made again. */
export class OutputsNeededError extends Error {
  override name = "OutputsNeededError";
  readonly references: StoredOutput[];

  constructor(references: StoredOutput[]) {
    super("The decision depends on outputs that are stored apart from the log");
    this.references = references;
  }
}

export function outputOf({ progress }: StepState): Json | undefined {
  return progress.status === "accepted" ? progress.output : undefined;
}

/** What one of a step's pointers reaches. That may be a reference, or hold some. */
export function resolvePointer(run: Run, { batch }: StepState, pointer: string): Json | undefined {
  const [root, ...rest] = pointerTokensOf(pointer);
  if (root === "input") return valueAt(run.goal.input, rest);
  if (root === "item") return partAt(batch?.item, rest);
  const output = outputOf(stepOf(run, rest[0]));
  return partAt(rest.length > 1 ? parseIfJsonText(output) : output, rest.slice(1));
}

/** For a rule that needs what a pointer reaches, and not the stored outputs that may be inside that. */
export function readPointer(run: Run, state: StepState, pointer: string): Json | undefined {
  const value = resolvePointer(run, state, pointer);
  return isStoredOutput(value) ? readStoredOutputs(run, value) : value;
}

/** A reference stays if the shell has tried to read it, and could not. */
export function readStoredOutputs<T extends Json>({ read_outputs }: Run, value: T): T {
  const untried = storedOutputsIn(value).filter(
    (reference) => !read_outputs?.tried.has(keyOfOutput(reference)),
  );
  if (untried.length > 0) throw new OutputsNeededError(untried);
  return read_outputs ? withStoredOutputs(value, read_outputs.contents) : value;
}
