import { findUnsafeJson, InputError, isJsonObject } from "@tercet/base";
import {
  discardDeadLetter,
  isGoalSubject,
  isTaskSubject,
  loadRun,
  readDeadLetters,
  requireRightToDiscard,
  SHARED_BLOB_OWNER,
  type StoredDeadLetter,
  sendBytes,
  streamOf,
  type Transport,
} from "@tercet/bus";
import type { Goal } from "@tercet/contracts";
import { decodeGoal } from "@tercet/run";
import { sendAnswer } from "../commands/answer.ts";
import type { CommandSender } from "../commands/send-command.ts";

export async function listDeadLetters(bus: Transport): Promise<StoredDeadLetter[]> {
  const letters: StoredDeadLetter[] = [];
  for await (const letter of readDeadLetters(bus)) letters.push(letter);
  return letters;
}

export async function deleteDeadLetter(bus: Transport, id: number): Promise<undefined> {
  await readDeadLetterForRemoval(bus, id);
  await discardDeadLetter(bus, id);
}

/** Checks the right to remove letters first, so that a letter is never sent again and then left in place. */
async function readDeadLetterForRemoval(bus: Transport, id: number): Promise<StoredDeadLetter> {
  await requireRightToDiscard(bus);
  for await (const letter of readDeadLetters(bus, id - 1)) {
    if (letter.id === id) return letter;
    break;
  }
  throw new InputError(`There is no dead letter ${id}. To see those that there are: tercet dead`);
}

/** Resolves to the id of the run that receives the message, if that is known. The letter is removed only after it has been sent. */
export async function resendDeadLetter(sender: CommandSender, id: number): Promise<string | undefined> {
  const { bus } = sender;
  const letter = await readDeadLetterForRemoval(bus, id);
  const runId = (await sendRetryToOpenReview(sender, letter)) ?? (await republish(bus, letter));
  await discardDeadLetter(bus, id);
  return runId;
}

/** When a task or a report becomes a dead letter, its run asks a person for a review. Answering that review with `retry` sends the task again. */
async function sendRetryToOpenReview(sender: CommandSender, { run_id, task_id }: StoredDeadLetter) {
  const run = run_id && task_id ? (await loadRun(sender.bus, run_id)).run : undefined;
  const request = run?.requests.find(({ kind, task }) => kind === "review" && task?.task_id === task_id);
  if (!run || !request) return undefined;
  await sendAnswer(sender, run.run_id, { choice: "retry", request: request.id });
  return run_id;
}

async function republish(bus: Transport, letter: StoredDeadLetter): Promise<string | undefined> {
  const subject = letter.subject.slice(bus.namespace.length + 1);
  // A task is never published from here, because only the orchestrator knows whether the task is still wanted.
  // Only the orchestrator's letters are trusted, because a role could put any subject in its own letter.
  if (isTaskSubject(subject) || streamOf(subject) === "dead" || letter.service !== "orchestrator") {
    throw new InputError(
      `No run has an open review of this task. To remove the letter: tercet dead drop ${letter.id}`,
    );
  }
  const originalBody = Buffer.from(letter.body, letter.encoding);
  // With the original `nats-` headers, the server would drop the message as a duplicate.
  const headers = Object.fromEntries(
    Object.entries(letter.headers).filter(([name]) => !name.startsWith("nats-")),
  );
  if (!isGoalSubject(subject)) {
    await sendBytes(bus, subject, originalBody, { owner: letter.run_id ?? SHARED_BLOB_OWNER, headers });
    return letter.run_id;
  }
  const renamedGoal = withNewRunId(originalBody, letter.id);
  await bus.publish(subject, renamedGoal ? Buffer.from(JSON.stringify(renamedGoal)) : originalBody, {
    headers,
  });
  return renamedGoal?.run_id ?? letter.run_id;
}

/** A refused goal needs a new run id. Its old id belongs to its failed run, or to the goal that it was in conflict with. */
function withNewRunId(body: Uint8Array, letterId: number): Pick<Goal, "run_id"> | undefined {
  const decoded = decodeGoal(body);
  if (!decoded.ok || !isJsonObject(decoded.value) || findUnsafeJson(decoded.value)) return undefined;
  const { run_id } = decoded.value;
  const idPrefix = typeof run_id === "string" ? run_id.slice(0, 100) : "run";
  return { ...decoded.value, run_id: `${idPrefix}-resent-${letterId}` };
}
