import {
  deadLetters,
  discardDeadLetter,
  FLEET,
  isTask,
  loadRun,
  requireRightToDiscard,
  type StoredDeadLetter,
  sendBytes,
  streamOf,
  subjects,
  type Transport,
} from "@tercet/bus";
import { decodeGoal, findUnsafeJson, type Goal, InputError, isJsonObject } from "@tercet/contracts";
import { sendAnswer } from "./answer.ts";

/** For removal, so the right to that is checked before anything is done with the letter. */
export async function findDeadLetter(bus: Transport, id: number): Promise<StoredDeadLetter> {
  await requireRightToDiscard(bus);
  for await (const letter of deadLetters(bus, id - 1)) {
    if (letter.id === id) return letter;
    break;
  }
  throw new InputError(`There is no dead letter ${id}. To see those that there are: tercet dead`);
}

/** Resolves to the run that takes it up, where that is known. The letter goes only once it has been sent. */
export async function resendDeadLetter(
  bus: Transport,
  id: number,
  principal: string,
): Promise<string | undefined> {
  const letter = await findDeadLetter(bus, id);
  const runId = (await retryReview(bus, letter, principal)) ?? (await republish(bus, letter));
  await discardDeadLetter(bus, id);
  return runId;
}

/** The run has moved on from a dead task or report to a review, so it is the review that must send it again. */
async function retryReview(bus: Transport, { run_id, task_id }: StoredDeadLetter, principal: string) {
  const run = run_id && task_id ? (await loadRun(bus, run_id)).run : undefined;
  const request = run?.requests.find(({ kind, task }) => kind === "review" && task?.task_id === task_id);
  if (!run || !request) return undefined;
  await sendAnswer({ bus, principal }, run.run_id, { choice: "retry", request: request.id });
  return run_id;
}

async function republish(bus: Transport, letter: StoredDeadLetter): Promise<string | undefined> {
  const subject = letter.subject.slice(bus.namespace.length + 1);
  // Only the orchestrator knows whether a task is still wanted. And a role's letter may claim any subject.
  if (isTask(subject) || streamOf(subject) === "dead" || letter.service !== "orchestrator") {
    throw new InputError(
      `No run has an open review of this task. To remove the letter: tercet dead drop ${letter.id}`,
    );
  }
  const original = Buffer.from(letter.body, letter.encoding);
  // The server's own headers would have it dropped as a duplicate.
  const headers = Object.fromEntries(
    Object.entries(letter.headers).filter(([name]) => !name.startsWith("nats-")),
  );
  if (subject !== subjects.goals) {
    await sendBytes(bus, subject, original, { owner: letter.run_id ?? FLEET, headers });
    return letter.run_id;
  }
  const renamed = underNewId(original, letter.id);
  await bus.publish(subject, renamed ? Buffer.from(JSON.stringify(renamed)) : original, { headers });
  return renamed?.run_id ?? letter.run_id;
}

/** A refused goal's own id belongs to its failed run, or to the goal that it was in conflict with. */
function underNewId(body: Uint8Array, letterId: number): Pick<Goal, "run_id"> | undefined {
  const decoded = decodeGoal(body);
  if (!decoded.ok || !isJsonObject(decoded.value) || findUnsafeJson(decoded.value)) return undefined;
  const { run_id } = decoded.value;
  const stem = typeof run_id === "string" ? run_id.slice(0, 100) : "run";
  return { ...decoded.value, run_id: `${stem}-resent-${letterId}` };
}
