import {
  check,
  countWithNoun,
  InputError,
  JsonObject,
  parseStrictJson,
  toVisibleJson,
  valueOrThrow,
} from "@tercet/base";
import type { Client } from "@tercet/client";
import { isGatedCall } from "@tercet/run";
import { askForLine, askYesOrNo } from "../terminal/ask.ts";
import { printNotice, printWarning } from "../terminal/output.ts";
import { formatCallList, type RunRequest } from "../terminal/request-lists.ts";
import { describeRequest } from "../terminal/requests.ts";
import { paintFor } from "../terminal/style.ts";
import { askForFormValues } from "./fill-in-form.ts";

/**
 * Handles one of a run's open requests, and returns the requests that it answered. The signal aborts if
 * someone else closes the request first.
 */
export type RequestHandler = (
  request: RunRequest,
  context: { client: Client; openRequests: RunRequest[]; signal: AbortSignal },
) => Promise<RunRequest[]>;

export const askAtTerminal: RequestHandler = async (request, { client, openRequests, signal }) => {
  printNotice(`\n${describeRequest(request, paintFor(process.stderr))}`);
  const gatedCalls = isGatedCall(request) ? openRequests.filter(isGatedCall) : [];
  const canEdit = request.kind === "approval" && request.call !== undefined;
  const allowedWords = [
    ...request.choices,
    ...(canEdit ? ["edit"] : []),
    ...(gatedCalls.length > 1 ? ["all"] : []),
  ];
  const sendAnswer = (
    choice: string,
    options: { text?: string; arguments?: JsonObject; values?: JsonObject },
  ) => client.answer(request.run_id, choice, { request: request.id, ...options });

  const question =
    request.kind === "clarification" ? "Your reply" : `${allowedWords.join(", ")}? Add any advice after it`;
  const typedValues = new Map<string, string>();
  for (;;) {
    const line = await askForLine(`${question} (Enter leaves it open): `, { signal });
    if (!line) return [];
    const [first = "", ...rest] = request.kind === "clarification" ? ["reply", line] : line.split(" ");
    const word = first.toLowerCase().replace(/[,:.]$/, "");
    const text = rest.join(" ") || undefined;
    if (!allowedWords.includes(word)) continue;
    try {
      if (word === "all") {
        if (!(await askToAnswerAll(gatedCalls, "approve", signal))) continue;
        await sendAnswers(client, gatedCalls, { choice: "approve", text });
        return gatedCalls;
      }
      if (word === "edit") {
        const editedArguments = await askForLine("Approve with: ", {
          signal,
          draft: toVisibleJson(request.call?.arguments),
        });
        if (!editedArguments) continue;
        await sendAnswer("approve", { text, arguments: parseObject(editedArguments, "arguments") });
      } else if (word === "accept" && request.elicitation?.mode === "form") {
        const values = await askForFormValues(request.elicitation.schema, { typed: typedValues, signal });
        if (!values) continue;
        await sendAnswer(word, { text, values });
      } else await sendAnswer(word, { text });
      return [request];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      printWarning(error.message);
    }
  }
};

export function askToAnswerAll(
  requests: RunRequest[],
  choice: string,
  signal: AbortSignal,
): Promise<boolean> {
  printNotice(formatCallList(requests));
  return askYesOrNo(`Answer ${countWithNoun(requests.length, "request")} with ${choice}?`, signal);
}

/**
 * Answers exactly these requests, and no request that has been raised since. Returns an outcome for each
 * request, with the reason if its answer was refused.
 */
export async function sendAnswers(
  client: Client,
  requests: RunRequest[],
  { choice, text }: { choice: string; text?: string },
) {
  const outcomes: { run_id: string; request_id: string; refused: string | null }[] = [];
  for (const { run_id, id } of requests) {
    const refusal = await client.answer(run_id, choice, { request: id, text }).then(
      () => null,
      (error: unknown) => (error instanceof InputError ? error.message : Promise.reject(error)),
    );
    if (refusal) printWarning(`${run_id}: ${refusal}`);
    outcomes.push({ run_id, request_id: id, refused: refusal });
  }
  return outcomes;
}

export function parseObject(text: string, name: "arguments" | "values"): JsonObject {
  const value = valueOrThrow(parseStrictJson(text), `The text of the ${name}`);
  return valueOrThrow(check(JsonObject, value, [name]), "The answer");
}
