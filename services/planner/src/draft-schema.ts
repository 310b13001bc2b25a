import type { JsonObject } from "@tercet/base";
import { DEFAULT_SPECIALIST, type PlanTask } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";
import { type CataloguesBySpecialist, isLarge } from "./catalogues.ts";
import { stepsThatCanGoOn } from "./unchanged-steps.ts";

// A draft is the plan as the model writes it. Its schema is flatter than the plan's contract, because the API
// refuses bounds and free-form objects. Each list item ends with a short field, because otherwise the model
// may stop a list after one item.
export const DraftCriterion = z.object({
  name: z.string(),
  type: z.enum([
    "output_exists",
    "contains_text",
    "matches_regex",
    "json_schema",
    "tool_called",
    "file_exists",
    "command",
    "custom",
  ]),
  expected: z.string(),
  source: z.enum(["output", "tool_results"]),
});

export const DraftStep = z.object({
  id: z.string(),
  specialist: z.string().default(DEFAULT_SPECIALIST),
  description: z.string(),
  depends_on: z.array(z.string()),
  wait: z.string().default(""),
  wait_for_signal: z.string().default(""),
  for_each: z.string(),
  inputs: z.array(z.string()),
  pinned: z.array(z.string()),
  keeps_changes_of: z.string().default(""),
  writes: z.array(z.string()).default(["*"]),
  tools: z.array(z.string()).optional(),
  then_plan: z.boolean().default(false),
  done_when: z.string(),
  must_act: z.boolean(),
  criteria: z.array(DraftCriterion),
  estimated_time_ms: z.number(),
});

export const Draft = z.object({
  question: z.string(),
  carry_on: z.string().default(""),
  unchanged_steps: z.array(z.string()).default([]),
  spec: z.object({ scope: z.string(), constraints: z.array(z.string()), acceptance: z.array(z.string()) }),
  steps: z.array(DraftStep),
});

const PlainStep = DraftStep.omit({ specialist: true, keeps_changes_of: true, tools: true }).extend({
  // The model is shown no default, so that it chooses.
  writes: DraftStep.shape.writes.unwrap(),
});

const PlainDraft = Draft.omit({ carry_on: true, unchanged_steps: true });
const PLAIN_SCHEMA = answerSchema(PlainDraft.extend({ steps: z.array(PlainStep) }));

/**
 * The schema has `tools`, `specialist`, `keeps_changes_of`, `carry_on` and `unchanged_steps` only if there is something to
 * choose. It lists no ids of steps, because runs share it.
 */
export function answerSchemaFor(task: PlanTask, catalogues: CataloguesBySpecialist): JsonObject {
  const specialists = Object.keys(task.terms.executors);
  const stepFields = {
    ...(isLarge(catalogues) && { tools: z.array(z.string()) }),
    ...(specialists.length > 1 && { specialist: z.enum(specialists) }),
    ...(idsWithChangesIn(task).length > 0 && { keeps_changes_of: z.string() }),
  };
  const draftFields = {
    ...(task.revising?.may_carry_on && { carry_on: z.string() }),
    ...(stepsThatCanGoOn(task).length > 0 && { unchanged_steps: z.array(z.string()) }),
  };
  if (Object.keys({ ...stepFields, ...draftFields }).length === 0) return PLAIN_SCHEMA;
  const { question, spec } = Draft.shape;
  // A step must still end with a short field.
  const { estimated_time_ms } = DraftStep.shape;
  return answerSchema(
    z.object({
      question,
      ...draftFields,
      spec,
      steps: z.array(
        PlainStep.omit({ estimated_time_ms: true }).extend({ ...stepFields, estimated_time_ms }),
      ),
    }),
  );
}

export function idsWithChangesIn({ revising }: PlanTask): string[] {
  return (revising?.unfinished ?? []).flatMap(({ step, unaccepted_changes }) =>
    unaccepted_changes ? [step.id] : [],
  );
}
