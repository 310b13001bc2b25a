import { countWithNoun } from "@tercet/base/browser";
import type { Choice } from "@tercet/contracts";
import type { AnswerBody } from "../../src/api/schemas.ts";
import { sendCommand } from "../api/commands.ts";
import { ApiError, messageOf } from "../api/fetch.ts";
import { isClosed, lookUpClosure, type RequestRow, rowByKey, updateRow, wasRefused } from "./rows.ts";

/** Asks first if the choice would end a run. Returns whether to go on. */
export function confirmIfEnding(rows: RequestRow[], choice: Choice): boolean {
  const endings = rows.flatMap(({ request: { run_id, effects }, note }) => {
    const { ends_run, text } = effects.find((effect) => effect.choice === choice) ?? {};
    return ends_run === "yes" || ends_run === "maybe" || (ends_run === "without_text" && !note?.trim())
      ? [`${run_id}: ${text}`]
      : [];
  });
  return (
    endings.length === 0 || confirm(`This can end the run. Go on?\n\n${[...new Set(endings)].join("\n")}`)
  );
}

/**
 * Resolves once the answer has been applied or stored, or else to why it was not. What comes of it later is put in the row,
 * whichever page is shown by then.
 */
export function sendAnswer(row: RequestRow, answer: AnswerBody): Promise<unknown> {
  const { choice } = answer;
  const { run_id, id } = row.request;
  updateRow(row, { answer: { choice, stage: "sending" }, error: undefined });
  return new Promise((resolve) => {
    function onQueued() {
      updateRow(row, { answer: { choice, stage: "queued" } });
      resolve(undefined);
    }
    async function onFailure(error: unknown) {
      const isRefusal = error instanceof ApiError && error.status === 409;
      if (isRefusal) await lookUpClosure(row);
      // After an outage the answer may have been stored all the same. The card then closes with it.
      updateRow(row, {
        answer: isRefusal ? { choice, stage: "refused" } : undefined,
        error: messageOf(error),
      });
      return error;
    }
    const body = { ...answer, text: row.note || undefined };
    void sendCommand({ runId: run_id, path: `requests/${id}/answer`, body, onQueued })
      .then(() => updateRow(row, { answer: { choice, stage: "applied" } }), onFailure)
      .then(resolve);
  });
}

/**
 * Answers exactly these requests, one after another. Their cards are locked at once, so that none can be edited or unticked
 * while its answer is on its way. Throws one sentence for each kind of failure.
 */
export async function answerAll(rows: RequestRow[], choice: Choice): Promise<void> {
  // A row that was unlocked may since have been locked by another bulk answer, with another choice.
  const lock = { choice, stage: "next" } as const;
  const isStillDue = (row: RequestRow) => row.answer === lock;
  for (const row of rows) updateRow(row, { answer: lock, error: undefined });
  const countByProblem = new Map<string, number>();
  const count = (problem: string) => countByProblem.set(problem, (countByProblem.get(problem) ?? 0) + 1);
  for (const row of rows) {
    if (!isStillDue(row)) continue;
    if (isClosed(row)) updateRow(row, { answer: { choice, stage: "refused" } });
    const error = isClosed(row) || (await sendAnswer(row, { choice }));
    if (!error) continue;
    if (wasRefused(row)) count("Each card says why.");
    else {
      for (const unsent of [row, ...rows.filter(isStillDue)]) {
        updateRow(unsent, { answer: undefined, error: undefined });
        count(messageOf(error));
      }
    }
  }
  const lines = [...countByProblem].map(
    ([problem, number]) =>
      `Your ${choice} was not confirmed for ${countWithNoun(number, "request")}. ${problem}`,
  );
  if (lines.length > 0) throw new Error(lines.join("\n"));
}

/** The row is part of a bulk answer, and its turn has not come. */
export const isUnsent = ({ answer }: RequestRow) => answer?.stage === "next";

// The page sends a bulk answer's requests one by one, so closing it would drop the rest. Signing out is meant to.
addEventListener("beforeunload", (event) => {
  if (!document.body.hidden && [...rowByKey.values()].some(isUnsent)) event.preventDefault();
});
