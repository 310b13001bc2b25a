import type { Catalogue, ExecuteTask, Prompt, ToolUse } from "@tercet/contracts";
import type { AskedCall } from "@tercet/model";
import { describeCall, hasLastingEffect, toolDefinitionsIn } from "@tercet/run";
import { findArgumentProblem } from "../calls/argument-check.ts";
import type { ExecutorContext, ProposalOutcome } from "../context.ts";
import { unwrapCall } from "./opening.ts";

/** Journals the verdict that a resumed task brings, unless the journal has it already. */
export function stageWriteCheck({ write_check }: ExecuteTask, { journal }: ExecutorContext): void {
  const isJournaled = journal.entries.some(
    (entry) => entry.type === "write_check" && entry.number === write_check?.number,
  );
  if (write_check && !isJournaled) journal.stage({ type: "write_check", ...write_check });
}

/** Journals the definitions that the critic would otherwise lack, such as those of tools that the model has found. */
export function stageDefinitionsFor({ calls }: ProposalOutcome, { journal, toolbox }: ExecutorContext): void {
  const defined = new Set(toolDefinitionsIn(journal.entries).map(({ name }) => name));
  const tools = toolbox.catalogue.tools
    .filter(({ name }) => !defined.has(name) && calls.some(({ tool }) => tool === name))
    .map(({ name, description, input_schema }) => ({ name, description, input_schema }));
  if (tools.length > 0) journal.stage({ type: "tool_definitions", tools });
}

/**
 * Puts the first of a turn's open calls to the critic, together with the later calls that change something outside the
 * workspace. A later call that is left out here is checked when its own turn comes, if it needs to be.
 */
export function proposalOf(
  [first, ...later]: AskedCall[],
  { task, prompt, catalogue }: { task: ExecuteTask; prompt: Prompt; catalogue: Catalogue },
): ProposalOutcome {
  const asUse = ({ problem: _problem, ...use }: AskedCall) => unwrapCall(use, prompt);
  const isAnsweredFromRecord = (use: ToolUse) =>
    task.earlier_writes.some(
      (write) => write.belongs_to === "this_step" && describeCall(write) === describeCall(use),
    );
  const wouldBeSent = (use: ToolUse) => {
    const tool = catalogue.tools.find(({ name }) => name === use.tool);
    if (!tool || !hasLastingEffect(tool) || findArgumentProblem(use.arguments, tool)) return false;
    return tool.effect !== "write" || tool.repeatable || !isAnsweredFromRecord(use);
  };
  const others = later
    .filter(({ problem }) => !problem)
    .map(asUse)
    .filter(wouldBeSent);
  return { type: "proposed_writes", calls: [...(first ? [asUse(first)] : []), ...others] };
}
