import { Request, RunStatus, Text } from "@tercet/contracts";
import * as z from "zod";

// These are the schemas of each MCP tool's input and output.

const pipeline_id = z
  .string()
  .optional()
  .describe("By default, the pipeline that this connection began last.");
const step_id = z.string().describe("The id of a step of the plan.");
const criteriaArgument = z.union([z.array(z.union([Text, z.looseObject({})])), z.string()]).optional();
const goalFields = {
  blueprint: z.string().optional().describe("The name of a way of working that the operator has set up."),
  scope: z
    .string()
    .optional()
    .describe("Whose data this is, such as a customer. Only pipelines of one scope learn from each other."),
  input: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("Data for the task, if the blueprint asks for any."),
  checks: criteriaArgument.describe(
    'What the finished work must pass, whatever the plan. Each is a statement, or a criterion such as { "name": "signed", "type": "contains_text", "expected": "Regards" }.',
  ),
};

export const INPUT_SCHEMAS = {
  plan: z.strictObject({
    task_description: Text.describe("All that is wanted. The planner sees nothing else."),
    ...goalFields,
  }),
  execute: z.strictObject({
    step_data: z
      .union([z.looseObject({ id: z.string().optional(), step_id: z.string().optional() }), z.string()])
      .describe(
        "A step as plan_task gave it, or its id. Only the id is read: the step is done as it was planned.",
      ),
    pipeline_id,
  }),
  verify: z.strictObject({
    step_id,
    evidence: z
      .unknown()
      .optional()
      .describe(
        "What you have seen, as text or a list of texts. The critic takes it as a claim, and not as proof.",
      ),
    criteria: criteriaArgument.describe(
      "More to check, beside the plan's criteria, which always hold. Each is a statement, or a criterion like the plan's.",
    ),
    pipeline_id,
  }),
  escalate: z.strictObject({
    step_id,
    reason: Text.describe("What the person needs to know and decide."),
    pipeline_id,
  }),
  status: z.strictObject({ pipeline_id }),
  run: z.strictObject({ goal: Text.describe("All that is wanted."), ...goalFields }),
};

const PlannedStep = z.object({
  id: z.string(),
  description: z.string(),
  criteria: z.array(z.looseObject({ name: z.string(), type: z.string() })),
  estimated_time_ms: z.number(),
  depends_on: z.array(z.string()),
  writes: z
    .array(z.string())
    .nullable()
    .describe("The tools that change things which it may call. Null for all."),
  then_plan: z.boolean().describe("Whether more steps are planned from its output, once it has passed."),
  status: z.string(),
});

const revised_steps = z
  .array(PlannedStep)
  .optional()
  .describe("The steps that are left, if the plan has been revised or continued.");

const OpenRequest = Request.pick({
  id: true,
  kind: true,
  cause: true,
  message: true,
  summary: true,
  choices: true,
}).extend({
  step_id: z.string().nullable(),
});

/** Every tool's output has these fields, which say what state the pipeline is in. */
const pipelineStateFields = {
  pipeline_id: z.string(),
  pipeline_status: RunStatus,
  next: z.string().describe("What to do now."),
  requests: z.array(OpenRequest).describe("What waits for a person."),
};
export type PipelineState = z.infer<z.ZodObject<typeof pipelineStateFields>>;

export const OUTPUT_SCHEMAS = {
  plan: z.object({
    ...pipelineStateFields,
    task: z.string(),
    steps: z.array(PlannedStep),
    total_steps: z.number(),
    question: z.string().optional().describe("What the planner needs to know before it can plan."),
  }),
  execute: z.object({
    step_id: z.string(),
    status: z.enum(["completed", "partial", "failed", "running", "waiting"]),
    output: z.unknown(),
    evidence: z.array(z.string()).describe("The recorded tool calls."),
    stopped_writes: z
      .array(z.string())
      .describe("The calls that the critic stopped before they were made, with its reasons."),
    execution_time_ms: z.number(),
    error: z.string().optional(),
    revised_steps,
    ...pipelineStateFields,
  }),
  verify: z.object({
    step_id: z.string(),
    passed: z.boolean(),
    verdict: z.enum(["accept", "retry", "escalate"]).nullable().describe("Null while there is none."),
    criteria_results: z.array(z.looseObject({ name: z.string(), passed: z.boolean() })),
    attempt_number: z.number(),
    feedback: z.string().optional(),
    revised_steps,
    ...pipelineStateFields,
  }),
  escalate: OpenRequest.extend(pipelineStateFields),
  status: z.object({
    ...pipelineStateFields,
    task: z.string(),
    current_step: z.string().nullable(),
    total_steps: z.number(),
    steps_completed: z.number(),
    steps_failed: z.number(),
    escalated: z.boolean().describe("Whether anything waits for a person."),
    progress_percent: z.number(),
    steps: z.array(PlannedStep),
    output: z.unknown().describe("Once it has ended, the outputs of its final steps."),
  }),
  run: z.object(pipelineStateFields),
};

export type ToolInput<Tool extends keyof typeof INPUT_SCHEMAS> = z.infer<(typeof INPUT_SCHEMAS)[Tool]>;
export type ToolOutput<Tool extends keyof typeof OUTPUT_SCHEMAS> = z.infer<(typeof OUTPUT_SCHEMAS)[Tool]>;
