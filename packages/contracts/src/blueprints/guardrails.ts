import * as z from "zod";

const Count = z.int().min(1);

const thresholds = (warn: number, halt: number) =>
  z.strictObject({ warn: Count.default(warn), halt: Count.min(2).default(halt) }).prefault({});

const LOOP_PATTERNS = {
  same_call_fails: thresholds(2, 5),
  same_tool_fails: thresholds(3, 8),
  any_tool_fails: thresholds(8, 15),
  same_result: thresholds(2, 5),
  cycle: thresholds(2, 4),
};

export const LoopPattern = z.object(LOOP_PATTERNS).keyof();
export type LoopPattern = z.infer<typeof LoopPattern>;

/** How many times an attempt may repeat itself before its model is warned, and before the attempt is halted. */
export const Guardrails = z.strictObject({
  ...LOOP_PATTERNS,
  /** Whether a step is given up when a retry repeats the attempt before it. */
  same_attempt: z.boolean().default(true),
  /** When this is false, the model is warned and never halted. */
  hard_stops: z.boolean().default(true),
});
export type Guardrails = z.infer<typeof Guardrails>;

/** Why a guardrail ended an attempt. The reason has only tool names and counts, so it is safe to put in a trace. */
export const GuardrailHalt = z.object({ pattern: LoopPattern, reason: z.string() });
export type GuardrailHalt = z.infer<typeof GuardrailHalt>;
