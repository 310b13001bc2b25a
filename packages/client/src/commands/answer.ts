import { check, JsonObject, valueOrThrow } from "@tercet/base";
import { idOfOnlyOpenRequest } from "@tercet/run";
import { loadStartedRun, requireRunExists } from "../runs/read-runs.ts";
import { type CommandOptions, type CommandSender, sendCommand } from "./send-command.ts";

export interface AnswerOptions extends CommandOptions {
  /** The request's id. You may leave it out when the run has one open request, but giving it makes sure that you answer the request that you saw. */
  request?: string;
  text?: string;
  /** With `approve`, these replace all of the call's arguments. */
  arguments?: JsonObject;
  /** With `accept`, what you fill in to a tool server's form. A field that you leave out gets its default. */
  values?: JsonObject;
}

/** Answers the request that the options name, or else the run's only open request. */
export async function answerRequest(
  sender: CommandSender,
  runId: string,
  options: AnswerOptions & { choice: string },
): Promise<void> {
  await requireRunExists(sender.bus, runId);
  const request = options.request ?? idOfOnlyOpenRequest(await loadStartedRun(sender.bus, runId));
  await sendAnswer(sender, runId, { ...options, request });
}

export async function sendAnswer(
  sender: CommandSender,
  run_id: string,
  options: AnswerOptions & { choice: string; request: string },
): Promise<void> {
  const { choice, text, request: request_id } = options;
  const args = valueOrThrow(check(JsonObject.optional(), options.arguments, ["arguments"]), "The answer");
  const values = valueOrThrow(check(JsonObject.optional(), options.values, ["values"]), "The answer");
  await sendCommand(
    sender,
    { kind: "answer", run_id, request_id, choice, text, arguments: args, values },
    options,
  );
}
