import { lastToken, type QueuedMessage, subjects, UnreadableError } from "@tercet/bus";
import { COMMAND_HANDLERS } from "./command-handlers.ts";
import { probeIsNeedlessTick } from "./dead-ticks.ts";
import type { OrchestratorDeps } from "./goals.ts";

export async function onCommand(message: QueuedMessage, deps: OrchestratorDeps): Promise<void> {
  const principal = lastToken(message.subject);
  const known = Object.entries(COMMAND_HANDLERS).find(
    ([kind]) => message.subject === `commands.${kind}.${principal}`,
  );
  if (!known) {
    throw new UnreadableError(
      `${message.subject} is not a command; use ${subjects.command("answer", "<principal>")}, or tell, signal, cancel, retry, step, label or fire in place of answer.`,
    );
  }
  if (!(await probeIsNeedlessTick(message, deps.bus))) await known[1](message, principal, deps);
}
