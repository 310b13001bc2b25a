import {
  lastToken,
  openMessage,
  type QueuedMessage,
  type StoredMessage,
  SUBMITTER_COMMANDS,
  subjects,
  UnreadableError,
} from "@tercet/bus";
import { Command } from "@tercet/contracts";
import { principalNamed } from "@tercet/run";
import { COMMAND_HANDLERS } from "./command-handlers.ts";
import { probeIsNeedlessTick, stopTickThatIsDeadLetter } from "./dead-ticks.ts";
import type { OrchestratorDeps } from "./goals.ts";
import { runsOpenTo } from "./restricted-runs.ts";
import { onSubmitterCommand, readOutcome, sendReply } from "./submitter-commands.ts";

export async function onCommand(message: QueuedMessage, unrestricted: OrchestratorDeps): Promise<void> {
  const principal = lastToken(message.subject);
  const runs = runsOpenTo(principalNamed(principal, unrestricted.policy.access), unrestricted.runs);
  const deps = { ...unrestricted, runs };
  const ownKind = submitterKindOf(message);
  if (ownKind) return onSubmitterCommand(message, { kind: ownKind, submitter: principal }, deps);

  const known = Object.entries(COMMAND_HANDLERS).find(
    ([kind]) => message.subject === `commands.${kind}.${principal}`,
  );
  if (!known) {
    throw new UnreadableError(
      `${message.subject} is not a command; use ${subjects.command("answer", "<principal>")}, or tell, signal, cancel, retry, step, label, erase or fire in place of answer.`,
    );
  }
  if (await probeIsNeedlessTick(message, deps.bus)) return;
  await known[1](message, principal, deps);
  if (SUBMITTER_COMMANDS.some((kind) => kind === known[0])) await replyIfOwnRun(message, deps);
}

export async function onCommandDeadLetter(
  message: StoredMessage,
  reason: string,
  deps: OrchestratorDeps,
): Promise<void> {
  if (submitterKindOf(message))
    await sendReply(deps.bus, message, lastToken(message.subject), { status: "refused", reason });
  else await stopTickThatIsDeadLetter(message, reason, deps);
}

function submitterKindOf({ subject }: StoredMessage) {
  const name = lastToken(subject);
  if (subject === subjects.resultsQuery(name)) return "results";
  return SUBMITTER_COMMANDS.find((kind) => subject === subjects.ownCommand(kind, name));
}

/** On a bus with no accounts nothing renames a submitter's command, and its program still expects a reply. */
async function replyIfOwnRun(message: StoredMessage, { bus, runs }: OrchestratorDeps): Promise<void> {
  const principal = lastToken(message.subject);
  const command = await openMessage(bus, message, Command);
  if ((await runs.load(command.run_id))?.submitter === principal)
    await sendReply(bus, message, principal, await readOutcome(bus, command));
}
