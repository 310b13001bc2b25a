import { excerpt, type Json, type JsonObject } from "@tercet/base";
import {
  type AboutRun,
  type CriterionResult,
  type CritiqueTask,
  READ_MORE_TOOL,
  SHELL_TOOL,
  type WriteCheckTask,
} from "@tercet/contracts";
import { messageSections, projectSections } from "@tercet/model";
import { hasLastingEffect, type RecordedCall, resultText } from "@tercet/run";
import type { CallRecord } from "../checks/mechanical-checks.ts";
import type { Sections } from "../evidence/parts.ts";
import { LONG_ENOUGH_TO_POINT_TO } from "../evidence/repeats.ts";
import type { FileDiff } from "../files/diffs.ts";
import type { FileInspection } from "../files/inspection.ts";

// The sections that show the critic's model a step, its calls and its files.

/** With more calls than this, the model is also given counts, because a long list is easy to miscount. */
const CALLS_WORTH_COUNTING = 20;

const PAGE_NOTICE = "[A page of something that you are shown whole.]";
const IN_THE_DIFF_NOTICE = "[See the diff.]";
const STALE_READ_NOTICE = "[Not shown. It was read by an earlier attempt, and supports nothing in this one.]";

/** What the executor was given, and what it was for. */
export function stepSectionsOf(task: CritiqueTask | WriteCheckTask): Sections {
  const { description, done_when } = task.step;
  return {
    date: task.date,
    goal: task.goal,
    clarifications: task.clarifications,
    ...messageSections(task.messages),
    constraints: task.constraints,
    ...projectSections(task.project),
    step: { description, done_when, attempt: task.attempt_number },
    item: task.item === undefined ? undefined : { value: task.item },
    inputs: Object.keys(task.values).length > 0 ? task.values : undefined,
    dependencies: task.dependencies,
    earlier_feedback: task.feedback,
    reported_harm: task.reported_harm,
  };
}

interface CallOptions {
  /** The diffs that the model is shown. */
  diffs?: FileDiff[];
  /** Otherwise one attempt with too much evidence would put every later attempt past the bound too. */
  withoutEarlierReads?: boolean;
}

/** Calls are numbered through all of the step's attempts. */
export function callSectionsOf(
  { earlierCalls, calls }: CallRecord,
  { diffs = [], withoutEarlierReads }: CallOptions,
): Sections {
  const all = [...earlierCalls, ...calls];
  const described = all.map((call, index) => {
    const isStale = withoutEarlierReads && index < earlierCalls.length && !hasLastingEffect(call);
    const isPage = call.tool === READ_MORE_TOOL && call.result?.ok;
    return {
      number: index + 1,
      ...describeRecordedCall({ ...call, arguments: argumentsBesideDiff(call, { diffs, all }) }),
      ...((isStale || isPage) && { result: isPage ? PAGE_NOTICE : STALE_READ_NOTICE }),
    };
  });
  return {
    earlier_calls: described.slice(0, earlierCalls.length),
    calls: described.slice(earlierCalls.length),
    call_counts: calls.length > CALLS_WORTH_COUNTING ? countCallsByTool(calls) : undefined,
  };
}

/**
 * The long text of a file's last write or edit is left to the diff. Text that was changed again afterwards is not in
 * the diff, so it stays.
 */
function argumentsBesideDiff(
  call: RecordedCall,
  { diffs, all }: { diffs: FileDiff[]; all: RecordedCall[] },
): JsonObject {
  const path = call.result?.files?.changed[0]?.path;
  if (call.tool === SHELL_TOOL || !diffs.some((file) => file.path === path && file.diff.includes("\n@@")))
    return call.arguments;
  const lastChange = all.findLast(({ result }) => result?.files?.changed.some((file) => file.path === path));
  if (lastChange !== call) return call.arguments;
  const isLong = (value: Json) => typeof value === "string" && value.length >= LONG_ENOUGH_TO_POINT_TO;
  return Object.fromEntries(
    Object.entries(call.arguments).map(([name, value]) => [name, isLong(value) ? IN_THE_DIFF_NOTICE : value]),
  );
}

/** Source comes first. Without the generated files' diffs, the critic can still reject the work, and cannot accept it. */
export function diffsToShow(
  files: FileInspection | undefined,
  { withoutGenerated = false },
): { diffs: FileDiff[]; unread?: string } {
  const { source = [], generated = [] } = files?.diffs ?? {};
  if (!withoutGenerated || generated.length === 0) return { diffs: [...source, ...generated] };
  const paths = excerpt(generated.map(({ path }) => path).join(", "), 500);
  return {
    diffs: source,
    unread: `The changes to lock files and generated files, such as ${paths}, are too large to read.`,
  };
}

export function fileSectionsOf(files: FileInspection | undefined, diffs: FileDiff[]): Sections {
  return {
    changed_files: files?.changed,
    suspect_tests: files?.suspectTests,
    test_setup_changes: files?.testSetupChanges,
    diff: diffs.map(({ diff }) => diff),
  };
}

/**
 * The results of the checks, with all of each command's output. This must be the last section of the evidence: a command
 * prints something else each time that it runs, and a resumed task reuses its answers only for parts that are unchanged.
 */
export function checkSectionOf(checks: CriterionResult[], files: FileInspection | undefined): Sections {
  return {
    checks: checks.map((result) => ({
      ...result,
      actual: files?.findings.get(result.name)?.wholeActual ?? result.actual,
    })),
  };
}

/** What a verdict on the whole run rests on, apart from the steps. */
export function runSectionsOf({
  input,
  spec,
  revised_because,
  dropped_steps,
  interventions,
}: AboutRun): Sections {
  return { input, spec, why_revised: revised_because, dropped_steps, interventions };
}

function describeRecordedCall({
  tool,
  arguments: args,
  edited_from,
  remark,
  result,
  confirmation,
  sent,
  answers,
}: RecordedCall) {
  const denied = result?.answered_by === "person" && !result.ok ? true : undefined;
  return {
    tool,
    arguments: args,
    edited_from,
    person_said: remark,
    denied,
    server_asked_a_person:
      answers.length === 0
        ? undefined
        : answers.map(({ elicitation, choice, values, text, expired }) => ({
            question: elicitation,
            answer: expired ? "expired" : choice,
            values,
            person_said: text,
          })),
    stopped_by_write_check: result?.answered_by === "critic" ? true : undefined,
    succeeded: result?.ok ?? "unknown",
    result: result && resultText(result),
    confirmation: confirmation && {
      tool: confirmation.tool,
      arguments: confirmation.arguments,
      result: confirmation.text,
      // If the read already showed a write before this write was sent, the read says nothing about this
      // write.
      shows_it_was_made: sent.some((sentCall) => !sentCall.was_absent_before)
        ? "unknown"
        : confirmation.shows_it_was_made,
    },
  };
}

function countCallsByTool(calls: RecordedCall[]) {
  return [...new Set(calls.map(({ tool }) => tool))].map((tool) => {
    const callsToTool = calls.filter((call) => call.tool === tool);
    return {
      tool,
      calls: callsToTool.length,
      succeeded: callsToTool.filter(({ result }) => result?.ok).length,
    };
  });
}
