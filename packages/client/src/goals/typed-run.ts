import type { Json, JsonObject } from "@tercet/base";
import { InputError, messageOf } from "@tercet/base";
import type { RunView } from "@tercet/contracts";
import * as z from "zod";
import type { SubmitOptions } from "./submit-goal.ts";

/** A zod 4 schema. It is typed by its shape, because the caller may have another version of zod than Tercet has. */
export interface ZodSchema<Output> {
  _zod: { output: Output };
}

export interface RunOptions<Result> extends SubmitOptions {
  /** A zod schema for the answer. It takes the place of the goal's `output`. */
  output?: ZodSchema<Result>;
  /** Stops the wait. The run goes on. */
  signal?: AbortSignal;
}

type Outcome = Pick<RunView, "run_id" | "status" | "reason" | "output" | "result">;

/** A run ended without succeeding, or its result failed a rule of the zod schema that JSON Schema cannot state. */
export class RunFailedError extends Error {
  override name = "RunFailedError";
  readonly run: Outcome;

  constructor(run: Outcome, cause = `has the status ${run.status}. ${run.reason ?? ""}`) {
    super(`Run ${run.run_id} ${cause}`.trim());
    this.run = run;
  }
}

/** The model writes what the schema takes in, and the schema's defaults and transforms are applied afterwards. */
export function jsonSchemaOf(output: ZodSchema<unknown>): JsonObject {
  try {
    const { $schema: _dialect, ...schema } = JSON.parse(
      JSON.stringify(z.toJSONSchema(output as z.ZodType, { io: "input" })),
    );
    return schema;
  } catch (error) {
    throw new InputError(
      `output must be a zod 4 schema of something that JSON can hold: ${messageOf(error)}`,
    );
  }
}

export async function answerOf<Result>(
  run: Outcome,
  { output, hasJsonSchema }: { output: ZodSchema<Result> | undefined; hasJsonSchema: boolean },
): Promise<Result | Json> {
  if (run.status !== "succeeded") throw new RunFailedError(run);
  if (!output) return hasJsonSchema ? run.result : (run.result ?? run.output);
  const parsed = await z.safeParseAsync(output as z.ZodType<Result>, run.result);
  if (parsed.success) return parsed.data;
  throw new RunFailedError(run, `has a result that the schema refuses:\n${z.prettifyError(parsed.error)}`);
}
