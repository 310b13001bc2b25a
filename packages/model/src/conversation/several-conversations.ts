import type { Checked, Json } from "@tercet/base";
import type { JournalWriter } from "@tercet/bus";
import { askForAnswer, type ConversationContext, type Opening } from "./conversation.ts";
import { parseAnswer } from "./parse-answer.ts";

/**
 * Like `askForAnswer`, for a task that asks several questions and so keeps several conversations in one journal. A
 * conversation is recognised by its opening. So a task that is resumed pays again only for a question that was open,
 * or whose text has changed.
 */
export async function askOneOfSeveral<T>(
  opening: Omit<Opening, "tools">,
  parse: (answer: Json) => Checked<T>,
  context: ConversationContext,
): Promise<T> {
  const { journal } = context;
  const { entries } = journal;
  const begun = entries.findLastIndex(
    (entry) =>
      entry.type === "prompt" &&
      entry.text === opening.text &&
      entry.system === opening.system &&
      entry.preamble === opening.preamble,
  );
  const next = entries.findIndex(({ type }, index) => type === "prompt" && index > begun);
  if (begun >= 0 && next >= 0) {
    const lastTurn = entries.slice(begun, next).findLast((entry) => entry.type === "turn");
    const answer = lastTurn && parseAnswer(lastTurn, parse);
    if (answer?.ok) return answer.value;
  }

  // Only the journal's last conversation can be carried on, because new entries follow that one.
  const start = begun >= 0 && next < 0 ? begun : entries.length;
  const ownEntries: JournalWriter = {
    get entries() {
      return journal.entries.slice(start);
    },
    append: (...added) => journal.append(...added),
    stage: (entry) => journal.stage(entry),
  };
  return askForAnswer(opening, parse, { ...context, journal: ownEntries });
}
