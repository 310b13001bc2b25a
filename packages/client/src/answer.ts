import { check, JsonObject, orThrow } from "@tercet/contracts";
import { type CommandOptions, type Sender, sendCommand } from "./commands.ts";

export interface AnswerOptions extends CommandOptions {
  /** May be left out when the run has one open request. Name it to be sure that it is the one you saw. */
  request?: string;
  text?: string;
  /** With `approve`: all the arguments that the call is to have, in place of its own. */
  arguments?: JsonObject;
}

export async function sendAnswer(
  sender: Sender,
  run_id: string,
  options: AnswerOptions & { choice: string; request: string },
): Promise<void> {
  const { choice, text, request: request_id } = options;
  const args = orThrow(check(JsonObject.optional(), options.arguments, ["arguments"]), "The answer");
  await sendCommand(sender, { kind: "answer", run_id, request_id, choice, text, arguments: args }, options);
}
