import {
  escapeControlCharacters,
  excerpt,
  InputError,
  isJsonObject,
  type Json,
  tryParseJson,
} from "@tercet/base";
import type { Run, StepState } from "@tercet/run";
import type { Checkpoint } from "./checkpoints.ts";

const MAX_SUBJECT_LENGTH = 72;

export interface CommitMessage {
  subject: string;
  body: string;
}

/** Throws if a message is given that could not be used. */
export function checkMessageOption({ branch, message }: { branch?: string; message?: string }): void {
  if (message === undefined) return;
  if (branch === undefined)
    throw new InputError("A message is for a commit, so it needs a branch. Add --branch NAME.");
  if (message.trim() === "")
    throw new InputError("The commit's message is empty. Write one, or leave --message out.");
}

/** Uses the user's message if there is one, and otherwise the outputs of the steps whose changes landed. */
export function commitMessageOf(
  run: Run,
  { given, checkpoint }: { given?: string; checkpoint?: Checkpoint },
): CommitMessage {
  if (given !== undefined) return splitAtFirstLine(given);
  const goal = messageFromProse(run.goal.goal);
  // What the executor wrote is about its finished work, which a checkpoint need not have.
  if (checkpoint) {
    const { id, step_id, attempt } = checkpoint;
    const note = `This is work in progress: checkpoint ${id}, from attempt ${attempt} of the step ${step_id}.`;
    return { subject: goal.subject, body: joinParagraphs(goal.body, note) };
  }

  const changingSteps = run.landed_changes.flatMap(
    ({ step_id }) => run.steps.find(({ step }) => step.id === step_id) ?? [],
  );
  // The items of a batch share a description.
  const messages = [...new Set(changingSteps.map(accountOf))].map(messageFromProse);
  const [first = goal, second] = messages;
  if (!second) return first;
  const isGoalShort = goal.subject === splitAtFirstLine(run.goal.goal).subject;
  return {
    subject: isGoalShort ? goal.subject : first.subject,
    body: joinParagraphs(...messages.flatMap(({ subject, body }) => [`* ${subject}`, body])),
  };
}

/** Git reads trailers only from the last paragraph, so the run's trailer joins any that the user wrote there. */
export function formatCommitMessage(
  { subject, body }: CommitMessage,
  runId: string,
  { isUsers = false } = {},
): string {
  const endsInTrailers = isUsers && /(^|\n\n)([\w-]+: .+(\n|$))+$/.test(body);
  return `${joinParagraphs(subject, body)}${endsInTrailers ? "\n" : "\n\n"}Tercet-Run: ${runId}\n`;
}

/** What a step did, in its model's words. A tool's result, data, or a bare "Done." says less than the step's description. */
function accountOf({ step, progress }: StepState): string {
  const text = !step.call && progress.status === "accepted" ? proseIn(progress.output).trim() : "";
  return /^\S{0,10}$/.test(text) ? step.description : text;
}

function proseIn(output: Json | undefined): string {
  if (typeof output === "string") {
    const text = output.trim().replace(/^```\w*\n([\s\S]*)\n```$/, "$1");
    const data = tryParseJson(text);
    return data === undefined ? text : proseIn(data);
  }
  if (!isJsonObject(output)) return "";
  const firstProseOf = (...keys: string[]) => keys.map((key) => proseIn(output[key])).find(Boolean) ?? "";
  return (
    firstProseOf("commit_message") ||
    joinParagraphs(
      firstProseOf("subject", "title", "message", "summary"),
      firstProseOf("body", "description"),
    )
  );
}

/** Makes a subject that fits from text whose first line may be a whole paragraph. No word of the text is lost. */
function messageFromProse(prose: string): CommitMessage {
  const text = prose.trim().replace(/^(#+\s+)?((commit message|subject):\s*)?(?=\S)/i, "");
  const { subject: line, body } = splitAtFirstLine(text);
  if (line.length <= MAX_SUBJECT_LENGTH) return { subject: line, body };
  const [, sentence = line, rest = ""] = /^(.{20,}?)\. (\p{Lu}.*)/u.exec(line) ?? [];
  if (sentence.length <= MAX_SUBJECT_LENGTH) return { subject: sentence, body: joinParagraphs(rest, body) };
  const subject = excerpt(line, MAX_SUBJECT_LENGTH - 1).replace(/(?<=.{20})[,;:]? \S*…$/, "…");
  return { subject, body: joinParagraphs(line, body) };
}

function splitAtFirstLine(text: string): CommitMessage {
  const [subject = "", ...lines] = escapeControlCharacters(text.trim()).split("\n");
  return { subject: subject.trim(), body: lines.join("\n").replace(/^\s*\n/, "") };
}

const joinParagraphs = (...paragraphs: string[]) => paragraphs.filter(Boolean).join("\n\n");
