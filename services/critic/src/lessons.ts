import { check } from "@tercet/base";
import { openMessage, type StoredMessage, sendJson, subjects } from "@tercet/bus";
import { type LearningMessage, LessonTask } from "@tercet/contracts";
import {
  answerSchema,
  formatSections,
  type Model,
  ModelError,
  parseAnswer,
  requestFrom,
} from "@tercet/model";
import { inRunTrace, inSpan, type ServiceContext } from "@tercet/runtime";
import * as z from "zod";
import { LESSONS_SYSTEM_PROMPT } from "./prompts/lessons.ts";

const TIME_LIMIT_MS = 120_000;

const Answer = z.object({ lessons: z.array(z.string()) });
const answer_schema = answerSchema(Answer);

/**
 * Asks the model for lessons from a run's corrected mistakes. Only one call is made, because no budget covers
 * it. If the call breaks or its answer is unusable, there are no lessons and no person is asked.
 */
export async function writeLessons(
  message: StoredMessage,
  model: Model,
  context: ServiceContext,
): Promise<void> {
  const { bus, metrics } = context;
  const { run_id, model: modelChoice, price, mendings } = await openMessage(bus, message, LessonTask);
  const log = context.log.child({ run_id });
  const text = formatSections({ rejections: mendings });
  const request = requestFrom(
    { type: "prompt", model: modelChoice, system: LESSONS_SYSTEM_PROMPT, text, tools: [], answer_schema },
    [],
  );
  try {
    const callModel = () =>
      model.call(request, { ...context, log, price, timeLimitMs: TIME_LIMIT_MS, isOnlyTry: true });
    const ending = await inRunTrace(message, run_id, () => inSpan({ name: "lessons" }, callModel));
    metrics.recordJournalEntry(ending);
    if (ending.type === "cut_off") throw new ModelError("The model took too long.");
    if (ending.type === "broken_call") {
      context.signal.throwIfAborted();
      throw new ModelError(ending.reason);
    }
    const answer = parseAnswer(ending, (value) => check(Answer, value));
    if (!answer.ok) throw new ModelError(answer.problems.join("; "));
    const learning: LearningMessage = {
      run_id,
      lessons: answer.value.lessons.map((lesson) => lesson.trim()),
    };
    await sendJson(bus, subjects.learning("critic"), learning, { owner: run_id });
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    log.warn(`No lessons were written. ${error.message}`);
  }
}
