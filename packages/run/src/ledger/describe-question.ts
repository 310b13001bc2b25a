import { excerpt } from "@tercet/base";
import type { Confirmation, PendingCall, ShownWrite, WriteReply } from "@tercet/contracts";
import { stepIdOfAttempt } from "../tasks/task-ids.ts";
import { describeCall } from "../views/describe.ts";
import type { WriteQuestion } from "./decide-write.ts";
import type { KnownWrite } from "./known-writes.ts";

const WRITES_SHOWN = 3;
const REPLY_EXCERPT = 500;

/** The most similar writes come first, because a person who saw only an unrelated write would approve a real repeat. */
export const writesToShow = ({ same, similar }: WriteQuestion) =>
  [...same, ...similar].slice(0, WRITES_SHOWN);

/** What a person reads about a possible repeat. `shown` are the question's `writesToShow`, with their replies. */
export function describeWriteQuestion(
  question: WriteQuestion,
  { shown, confirmation }: { shown: KnownWrite[]; confirmation?: Confirmation },
): Pick<PendingCall, "reason" | "earlier_writes"> {
  const more = question.covers.length - shown.length;
  const lines = [
    headline(question),
    ...shown.flatMap(describeWrite),
    ...(more > 0 ? [`- and ${more} more`] : []),
    ...(confirmation ? [describeConfirmation(confirmation)] : []),
    adviceOn(question),
  ];
  const isShowable = ({ hidden, belongs_to }: KnownWrite) => !hidden && belongs_to !== "lost_history";
  return { reason: lines.join("\n"), earlier_writes: shown.filter(isShowable).map(asShown) };
}

function headline({ kind, same }: WriteQuestion): string {
  if (kind === "unknown_outcome") return "It is not known whether this write has been made already.";
  if (same.length > 0 && same.every(({ hidden }) => hidden)) return "This call may repeat an earlier write.";
  return same.length > 0
    ? "This call would repeat an earlier write."
    : "This call may repeat an earlier write in other words. The most alike is first.";
}

function adviceOn({ kind, covers, same: [first] }: WriteQuestion): string {
  if (kind === "unknown_outcome")
    return "Check in the tool's own system. Answer done if it was made, and repeat if it was not.";
  if (first?.hidden)
    return "Check in the tool's own system. Answer done if it was made, and approve to make this call.";
  const which = covers.length > 1 ? "the first of these" : "that write";
  return `Answer done to count ${which} for this step, or approve to make this call as well.`;
}

function describeWrite(write: KnownWrite): string[] {
  if (write.hidden === "other_scope")
    return ["- A run of another scope has made, or may have made, a write with the same identity."];
  if (write.hidden) return ["- A run that is no longer kept may have made a write with the same identity."];
  if (write.belongs_to === "lost_history")
    return ["- This run was restored from a backup, and may have made the call after that was taken."];
  const { run_id, step_id, outcome, reply } = asShown(write);
  const [deed, label] = outcome === "succeeded" ? ["made", "Its result"] : ["may have made", "Its error"];
  return [
    `- Step ${step_id} of run ${run_id} ${deed} ${describeCall(write)}`,
    // As JSON, so that a tool's text cannot pose as a line of this message.
    reply === null
      ? "  No reply is on record."
      : `  ${write.was_confirmed ? "Its error" : label}: ${JSON.stringify(reply)}`,
  ];
}

function describeConfirmation(confirmation: Confirmation): string {
  const finding = confirmation.shows_it_was_made
    ? "shows that it was made"
    : "does not show it, but it may be on its way";
  return `${describeCall(confirmation)} ${finding}: ${JSON.stringify(excerptOf(confirmation))}`;
}

const excerptOf = ({ text }: WriteReply) => excerpt(text, REPLY_EXCERPT);

function asShown({ run_id, attempt_id, tool, arguments: args, outcome, reply }: KnownWrite): ShownWrite {
  return {
    run_id,
    step_id: stepIdOfAttempt(attempt_id),
    tool,
    arguments: args,
    outcome,
    reply: reply ? excerptOf(reply) : null,
  };
}
