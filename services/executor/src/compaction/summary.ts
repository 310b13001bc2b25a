import {
  type Compaction,
  callsIn,
  check,
  checkpointsIn,
  describeCall,
  type ExecuteTask,
  excerpt,
  type JournalEntry,
  READ_MORE,
  type RecordedCall,
  resultText,
  Summary,
} from "@tercet/contracts";
import {
  answerSchema,
  BYTES_PER_TOKEN,
  cut,
  liveEntries,
  ModelError,
  readAnswer,
  requestFrom,
  sections,
  shrink,
} from "@tercet/model";
import { writesIn } from "@tercet/run";
import type { ExecutorContext } from "../context.ts";
import { ALL_CALLS } from "../paging.ts";
import { SYSTEM } from "./summary-prompt.ts";

const TIME_LIMIT_MS = 180_000;
const CALL_EXCERPT = 200;
const ANSWER_SCHEMA = answerSchema(Summary);

const NO_SECTIONS: Summary = {
  active_task: "",
  goal_of_step: "",
  constraints: "",
  completed_actions: "",
  current_state: "",
  blockers: "",
  decisions: "",
  pending_asks: "",
  remaining_work: "",
};

export const BLANK_SUMMARY = { sections: NO_SECTIONS, by: "journal", text: "-" } as const;

interface Job {
  task: ExecuteTask;
  /** How many turns from the start the summary is to stand for. */
  turns: number;
  bytes: { given: number; summary: number };
}

/** By a model if it answers, and otherwise from the journal alone: a step never waits for its summary. */
export async function summarise(
  job: Job,
  context: ExecutorContext,
): Promise<Pick<Compaction, "summary" | "usage" | "duration_ms">> {
  const { entries } = context.journal;
  const { summary: earlier, live } = liveEntries(entries);
  const firstKept = entries.filter(({ type }) => type === "turn")[job.turns];
  const upTo = (some: readonly JournalEntry[]) =>
    some.slice(0, firstKept ? some.indexOf(firstKept) : undefined);
  const middle = {
    earlier: earlier?.sections,
    entries: upTo(live),
    next: callsIn(live.slice(upTo(live).length)),
  };

  const started = performance.now();
  const ending = await askModel(job, middle, context);
  const answer = ending?.type === "turn" ? readAnswer(ending, (value) => check(Summary, value)) : undefined;
  const written = answer?.ok ? answer.value : fromJournal(job, middle);
  const bounded = Summary.parse(
    shrink({ ...written, active_task: excerpt(written.active_task, CALL_EXCERPT) }, job.bytes.summary),
  );

  // From the journal, since a write that a summary forgot would be made again.
  const writes = [
    ...writesIn(upTo(entries), job.task.attempt_id).map((write) =>
      excerpt(describeCall(write), CALL_EXCERPT),
    ),
    ...new Set(
      checkpointsIn(upTo(entries)).flatMap(({ changed }) =>
        changed.map(({ change, path }) => `${change} ${path}`),
      ),
    ),
  ];
  const remedy = () => ` To see them: ${READ_MORE} with source "${ALL_CALLS}".`;
  const text = [
    sections({ summary: bounded }),
    sections({ changes_so_far: writes }, { bytes: job.bytes.summary, remedy }),
  ].join("\n\n");
  return {
    summary: { turns: job.turns, sections: bounded, by: answer?.ok ? "model" : "journal", text },
    usage: ending?.usage,
    duration_ms: Math.round(performance.now() - started),
  };
}

interface Middle {
  earlier: Summary | undefined;
  entries: JournalEntry[];
  next: RecordedCall[];
}

async function askModel({ task, bytes }: Job, { earlier, entries, next }: Middle, context: ExecutorContext) {
  const timeLimitMs = Math.min(context.meter.admit(), TIME_LIMIT_MS);
  const model = { model: task.context.summary_model ?? task.model.model, effort: "low" } as const;
  const window = await context.model.windowOf(model.model, context.signal);
  const given = {
    step: { description: task.step.description, done_when: task.step.done_when, item: task.item },
    constraints: task.constraints,
    earlier_summary: earlier,
    turns: entries.flatMap(asSummarised),
    next_calls: next.map((call) => excerpt(describeCall(call), CALL_EXCERPT)),
    most_characters: Math.floor(bytes.summary * 0.8),
  };
  const text = sections(given, { bytes: Math.min(bytes.given, (window / 2) * BYTES_PER_TOKEN) });
  const request = requestFrom(
    { type: "prompt", model, system: SYSTEM, text, tools: [], answer_schema: ANSWER_SCHEMA },
    [],
  );
  try {
    const ending = await context.model.call(request, {
      ...context,
      price: task.summary_price,
      timeLimitMs,
      optional: true,
      isOnlyTry: true,
      onProgress: (spending) => context.journal.append({ type: "call_in_progress", ...spending }),
    });
    if (ending.type !== "broken_call") return ending;
    // No pass will follow to carry what the call used.
    if (ending.cause === "abandoned") {
      await context.journal.append(ending);
      context.signal.throwIfAborted();
    }
    context.log.warn(`Summarising from the journal. ${ending.reason}`);
    return ending;
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    context.log.warn(`Summarising from the journal. ${error.message}`);
    return undefined;
  }
}

function asSummarised(entry: JournalEntry): object[] {
  if (entry.type === "turn")
    return entry.content.flatMap(({ type, text }) => (type === "text" ? [{ said: text }] : []));
  if (entry.type === "tool_call") return [{ called: entry.tool, arguments: entry.arguments }];
  return entry.type === "tool_result" ? [{ [entry.ok ? "returned" : "failed"]: resultText(entry) }] : [];
}

function fromJournal({ task }: Job, { earlier = NO_SECTIONS, entries, next }: Middle): Summary {
  const calls = callsIn(entries);
  const line = (call: RecordedCall) => {
    const text = call.result ? resultText(call.result) : "";
    const remedy = () => ` To read it: ${READ_MORE} with source "${call.call_id}" and offset 0.`;
    return `${excerpt(describeCall(call), CALL_EXCERPT)}: ${cut(text, CALL_EXCERPT, remedy)}`;
  };
  const extended = (section: string, added: RecordedCall[]) =>
    [section, ...added.map(line)].filter(Boolean).join("\n");
  const latest = next.at(-1) ?? calls.at(-1);
  return {
    ...earlier,
    active_task: latest ? `Calling ${describeCall(latest)}` : task.step.description,
    goal_of_step: task.step.description,
    completed_actions: extended(
      earlier.completed_actions,
      calls.filter(({ result }) => result?.ok),
    ),
    current_state:
      earlier.current_state ||
      "This summary was made mechanically, so it lists calls and has not drawn any findings from them.",
    blockers: extended(
      earlier.blockers,
      calls.filter(({ result }) => !result?.ok),
    ),
    decisions: extended(
      earlier.decisions,
      calls.filter(({ request_id }) => request_id),
    ),
    remaining_work:
      earlier.remaining_work ||
      "Read what was left out of these results, where the output needs it. Then do the rest of the step.",
  };
}
