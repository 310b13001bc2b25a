import { type Checked, check, type Json } from "@tercet/base";
import { type JournalEntry, type WriteCheckTask, WriteVerdict } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { isInDoubt, type RecordedCall, toolDefinitionsIn } from "@tercet/run";
import * as z from "zod";
import type { CallRecord } from "../checks/mechanical-checks.ts";
import { WRITE_CHECK_SYSTEM_PROMPT, writeCheckMaterialsFor } from "../prompts/write-check.ts";
import { askAboutWholeEvidence, type InquiryContext } from "./ask-in-parts.ts";
import { rulingShape } from "./opinion.ts";

const VERDICTS = WriteVerdict.shape.verdict.options;

const WriteAnswer = z.object({
  calls: z.array(z.object({ summary: z.string(), number: z.number() })),
  changed_nothing: z.array(z.number()).default([]),
  ...rulingShape(VERDICTS),
});
const answer_schema = answerSchema(WriteAnswer);

interface WriteEvidence {
  record: CallRecord;
  /** Of the attempt that proposed the calls. */
  journal: JournalEntry[];
}

/** Judges the calls that one turn of the executor's model proposed, before any of them is made. */
export async function runWriteCheck(
  task: WriteCheckTask,
  { record, journal }: WriteEvidence,
  context: InquiryContext,
): Promise<WriteVerdict> {
  const doubts = erroredWritesIn(record, task);
  const tools = toolDefinitionsIn(journal).filter(({ name }) => task.calls.some(({ tool }) => tool === name));
  const { verdict, reason, harm, summaries, changed_nothing } = await askAboutWholeEvidence(
    {
      task,
      prompts: [WRITE_CHECK_SYSTEM_PROMPT],
      sharedSections: { executor_instructions: task.executor_instructions },
      verdicts: VERDICTS,
      calls: [...record.earlierCalls, ...record.calls, ...task.calls],
      materials: writeCheckMaterialsFor(task, { record, tools, erroredNumbers: [...doubts.keys()] }),
      answer_schema,
      parse: (answer) => parseWriteAnswer(answer, task),
    },
    context,
  );
  const cleared = changed_nothing.flatMap((number) => doubts.get(number) ?? []);
  return {
    verdict,
    reason,
    harm,
    summaries,
    cleared_doubts: verdict === "accept" && cleared.length > 0 ? cleared : undefined,
  };
}

/**
 * The idempotency keys of the writes that a proposed call might repeat, and that are in doubt only because their tool
 * answered with an error. Each is under its call's number. A call that got no answer has no error to judge by.
 */
function erroredWritesIn({ earlierCalls, calls }: CallRecord, task: WriteCheckTask): Map<number, string> {
  const isErrored = (call: RecordedCall) =>
    isInDoubt(call) &&
    call.result &&
    !call.result.answered_by &&
    task.calls.some(({ tool }) => tool === call.tool);
  return new Map(
    [...earlierCalls, ...calls].flatMap((call, index) =>
      isErrored(call) ? [[index + 1, call.idempotency_key]] : [],
    ),
  );
}

function parseWriteAnswer(
  answer: Json,
  task: WriteCheckTask,
): Checked<z.infer<typeof WriteAnswer> & { summaries: string[] }> {
  const parsed = check(WriteAnswer, answer);
  if (!parsed.ok) return parsed;
  const { calls, reason, verdict } = parsed.value;
  const summaries = task.calls.map(
    (_, index) => calls.find(({ number }) => number === index + 1)?.summary.trim() ?? "",
  );
  const problems = [
    ...(reason.trim() === "" ? ["reason must not be empty"] : []),
    ...summaries.flatMap((summary, index) =>
      summary || verdict !== "accept" ? [] : [`calls needs a summary for proposed call ${index + 1}`],
    ),
  ];
  return problems.length > 0 ? { ok: false, problems } : { ok: true, value: { ...parsed.value, summaries } };
}
