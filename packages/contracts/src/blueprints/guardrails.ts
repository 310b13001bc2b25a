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

/** How often an attempt may go round before its model is warned, and before it is halted. */
export const Guardrails = z.strictObject({
  ...LOOP_PATTERNS,
  /** Whether a step is given up when a retry repeats the attempt before it. */
  same_attempt: z.boolean().default(true),
  /** Without them there are only warnings. */
  hard_stops: z.boolean().default(true),
});
export type Guardrails = z.infer<typeof Guardrails>;

/** Its reason names tools and counts and quotes nothing, so it may stand in a trace. */
export const GuardrailHalt = z.object({ pattern: LoopPattern, reason: z.string() });
export type GuardrailHalt = z.infer<typeof GuardrailHalt>;
