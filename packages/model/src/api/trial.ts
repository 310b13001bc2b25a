import { check } from "@tercet/base";
import type { ModelChoice } from "@tercet/contracts";
import * as z from "zod";
import { parseAnswer } from "../conversation/parse-answer.ts";
import { requestFrom } from "../conversation/request.ts";
import { answerSchema } from "../prompts/format.ts";
import type { Model } from "./claude.ts";
import { ModelError } from "./errors.ts";

const TIME_LIMIT_MS = 60_000;

/** The prompt does not describe this form, so an answer that has it shows that the schema reached the model. */
const Answer = z.strictObject({ connection_works: z.boolean() });

/**
 * Sends one tiny request that has all the parts of a real one: a schema, a tool, cache markers, and the role's effort and
 * output room. Throws `ModelError` if the request fails. `fitsSchema` is absent if the model gave no final answer.
 */
export async function sendTrialRequest(model: Model, choice: ModelChoice): Promise<{ fitsSchema?: boolean }> {
  const request = requestFrom(
    {
      type: "prompt",
      model: choice,
      system: "You are the subject of a connection test. Answer at once, and call no tool.",
      text: "If you can read this, say that the connection works.",
      tools: [
        {
          name: "do_nothing",
          description: "Does nothing.",
          input_schema: { type: "object", properties: {} },
        },
      ],
      answer_schema: answerSchema(Answer),
    },
    [],
  );
  const ending = await model.call(request, {
    signal: new AbortController().signal,
    log: { warn() {} },
    timeLimitMs: TIME_LIMIT_MS,
    isOptional: true,
    isOnlyTry: true,
  });
  if (ending.type === "cut_off") throw new ModelError("It gave no answer within a minute.");
  if (ending.type === "broken_call") throw new ModelError(ending.reason);
  if (ending.stop_reason !== "end_turn") return {};
  return { fitsSchema: parseAnswer(ending, (answer) => check(Answer, answer)).ok };
}
