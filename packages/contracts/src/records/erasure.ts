import * as z from "zod";
import { Scope } from "../goals/goal.ts";
import { Name } from "../values/names.ts";
import { AccessRule } from "./access.ts";

/** Its outcome is an `Erasure`, which is stored under its `command_id`. */
export const EraseCommand = z
  .object({
    command_id: Name,
    run_id: Name.optional().describe("The other runs of its chain are erased too."),
    scope: Scope.optional().describe("The scopes below it are erased too. It is no pattern."),
    rules: z
      .array(AccessRule)
      .optional()
      .describe("They bind the sender, beside any in the orchestrator's config."),
  })
  .refine(
    ({ run_id, scope }) => (run_id === undefined) !== (scope === undefined),
    "needs a run_id or a scope, and not both",
  );
export type EraseCommand = z.infer<typeof EraseCommand>;

/** What an erasure removed. It names nothing, so that it can be kept. */
export const Erasure = z.object({
  cancelled_runs: z.int().describe("The runs that had not ended."),
  removed: z.object({
    logs: z.int().describe("One for each run."),
    journals: z.int(),
    blobs: z.int(),
    results: z.int(),
    index_rows: z.int(),
    dead_letters: z.int(),
    notices: z.int().describe("Webhook calls that were still owed."),
    memories: z.int().describe("Lessons and playbooks."),
    other_messages: z.int().describe("Queued goals, commands, tasks and reports, and markers."),
  }),
});
export type Erasure = z.infer<typeof Erasure>;
