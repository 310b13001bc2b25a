import { Json } from "@tercet/base";
import * as z from "zod";
import { Name, Text } from "../values/names.ts";

const TOP_SCORE = 10;

export const Score = z.number().min(0).max(TOP_SCORE);

const RubricCriterion = z.strictObject({
  description: Text.describe("What earns a high score, and what a low one."),
  weight: z.number().positive().default(1).describe("Its share in the weighted mean."),
  threshold: Score.describe("A lower score rejects the step."),
});

const ScoredExample = z.strictObject({
  step: Text.optional().describe("What was asked for."),
  output: Json,
  scores: z.record(Name, Score).describe("By criterion. Some may be left out."),
  why: Text.optional(),
});

export const Rubric = z.strictObject({
  criteria: z.record(Name, RubricCriterion).describe("The critic's model scores each from 0 to 10."),
  min_score: Score.optional().describe("A lower weighted mean rejects the step."),
  examples: z.array(ScoredExample).default([]).describe("They show the critic where the scores lie."),
  applies_to: z
    .enum(["all_steps", "final_steps"])
    .default("all_steps")
    .describe("A final step is one that no other depends on."),
  on_low_score: z
    .enum(["retry", "escalate"])
    .optional()
    .describe("By default, retry. Use escalate where the scored step cannot mend the work, such as a test."),
});
export type Rubric = z.infer<typeof Rubric>;
