import { expect, test } from "vitest";
import { commitMessageOf, formatCommitMessage } from "./commit-message.ts";

const accepted = (id, output, more) => ({
  step: { id, description: `Do the step ${id}`, ...more },
  progress: { status: "accepted", output },
});

/** Every step has changed files, unless it is called `look`. */
const runOf = (steps, goal = "Mend the totals") => ({
  goal: { goal },
  steps,
  landed_changes: steps.filter(({ step }) => step.id !== "look").map(({ step }) => ({ step_id: step.id })),
});

const LONG =
  "Changed the parser so that it keeps the sign of a negative amount when it has a currency symbol";

test.each([
  ["Round once\r\n\r\nSums drifted.\r\n", "Round once", "Sums drifted."],
  ["```text\nRound once\n\nSums drifted.\n```", "Round once", "Sums drifted."],
  ["## Commit message:\nRound once\nSums drifted.", "Round once", "Sums drifted."],
  [{ summary: "Round once", files: ["a"] }, "Round once", ""],
  ['{"subject": "Round once", "body": "Sums drifted."}', "Round once", "Sums drifted."],
  [{ files: ["a"] }, "Do the step fix", ""],
  ["[1, 2, 3, 4, 5]", "Do the step fix", ""],
  ["Done.", "Do the step fix", ""],
  [`Round each total only once. ${LONG}`, "Round each total only once", LONG],
  [LONG, "Changed the parser so that it keeps the sign of a negative amount when…", LONG],
  ["Round \u001b[2Jonce", "Round \\u001b[2Jonce", ""],
])("the output %j gives a message", (output, subject, body) => {
  const run = runOf([accepted("look", "There are two files"), accepted("fix", output)]);
  expect(commitMessageOf(run, {})).toEqual({ subject, body });
});

test("several steps are listed under the goal, and a call is described by its step", () => {
  const steps = [
    accepted("fix", "Round once\n\nSums drifted."),
    accepted("call", "Wrote 12 bytes to a", { call: {} }),
  ];
  const body = "* Round once\n\nSums drifted.\n\n* Do the step call";
  expect(commitMessageOf(runOf(steps), {})).toEqual({ subject: "Mend the totals", body });
  expect(commitMessageOf(runOf(steps, LONG), {})).toEqual({ subject: "Round once", body });
});

test("a checkpoint does not claim the finished work", () => {
  const checkpoint = { id: "abc", step_id: "fix", attempt: 2 };
  expect(commitMessageOf(runOf([accepted("fix", "Round each total once")]), { checkpoint })).toEqual({
    subject: "Mend the totals",
    body: "This is work in progress: checkpoint abc, from attempt 2 of the step fix.",
  });
});

test("a user's trailers stay trailers, and a model's do not become any", () => {
  const message = commitMessageOf(runOf([]), { given: `${LONG}\n\nSigned-off-by: Ada\n` });
  expect(formatCommitMessage(message, "r", { isUsers: true })).toBe(
    `${LONG}\n\nSigned-off-by: Ada\nTercet-Run: r\n`,
  );
  expect(formatCommitMessage(message, "r")).toBe(`${LONG}\n\nSigned-off-by: Ada\n\nTercet-Run: r\n`);
});
