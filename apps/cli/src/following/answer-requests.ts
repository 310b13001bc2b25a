import type { Client } from "@tercet/client";
import {
  check,
  counted,
  exactly,
  InputError,
  isGatedCall,
  JsonObject,
  orThrow,
  parseJson,
} from "@tercet/contracts";
import { ask, confirm } from "../terminal/ask.ts";
import { tell, warn } from "../terminal/output.ts";
import { type Asked, describeRequest, listCalls } from "../terminal/requests.ts";
import { paintFor } from "../terminal/style.ts";

/** Deals with one of a run's open requests, and gives those that it closed. The signal aborts if another closes it. */
export type Attendant = (
  request: Asked,
  context: { client: Client; open: Asked[]; signal: AbortSignal },
) => Promise<Asked[]>;

export const askAtTerminal: Attendant = async (request, { client, open, signal }) => {
  tell(`\n${describeRequest(request, paintFor(process.stderr))}`);
  const calls = isGatedCall(request) ? open.filter(isGatedCall) : [];
  const canEdit = request.kind === "approval" && request.call !== undefined;
  const words = [...request.choices, ...(canEdit ? ["edit"] : []), ...(calls.length > 1 ? ["all"] : [])];
  const send = (choice: string, options: { text?: string; arguments?: JsonObject }) =>
    client.answer(request.run_id, choice, { request: request.id, ...options });

  const question =
    request.kind === "clarification" ? "Your reply" : `${words.join(", ")}? Add any advice after it`;
  for (;;) {
    const line = await ask(`${question} (Enter leaves it open): `, { signal });
    if (!line) return [];
    const [first = "", ...rest] = request.kind === "clarification" ? ["reply", line] : line.split(" ");
    const word = first.toLowerCase().replace(/[,:.]$/, "");
    const text = rest.join(" ") || undefined;
    if (!words.includes(word)) continue;
    try {
      if (word === "all") {
        if (!(await confirmAll(calls, "approve", signal))) continue;
        await answerEach(client, calls, { choice: "approve", text });
        return calls;
      }
      if (word === "edit") {
        const edited = await ask("Approve with: ", { signal, draft: exactly(request.call?.arguments) });
        if (!edited) continue;
        await send("approve", { text, arguments: parseArguments(edited) });
      } else await send(word, { text });
      return [request];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(error.message);
    }
  }
};

export function confirmAll(requests: Asked[], choice: string, signal: AbortSignal): Promise<boolean> {
  tell(listCalls(requests));
  return confirm(`Answer ${counted(requests.length, "request")} with ${choice}?`, signal);
}

/** Answers exactly these requests, and none raised since. Gives why each was refused, if it was. */
export async function answerEach(
  client: Client,
  requests: Asked[],
  { choice, text }: { choice: string; text?: string },
) {
  const outcomes: { run_id: string; request_id: string; refused: string | null }[] = [];
  for (const { run_id, id } of requests) {
    const refused = await client.answer(run_id, choice, { request: id, text }).then(
      () => null,
      (error: unknown) => (error instanceof InputError ? error.message : Promise.reject(error)),
    );
    if (refused) warn(`${run_id}: ${refused}`);
    outcomes.push({ run_id, request_id: id, refused });
  }
  return outcomes;
}

export function parseArguments(text: string): JsonObject {
  const value = orThrow(parseJson(text), "The text of the arguments");
  return orThrow(check(JsonObject, value, ["arguments"]), "The answer");
}
