import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decideWrite } from "./decide-write.ts";
import { describeWriteQuestion, writesToShow } from "./describe-question.ts";
import { claimsNeededFor } from "./identity.ts";
import { writesIn } from "./journal-writes.ts";

const FIRST = { order: "A-1", note: "Sorry!" };
const REWORDED = { order: "A-1", note: "We apologise." };
const OTHER = { order: "B-2", note: "Sorry!" };

const byOrder = { identity: ["order"] };
const confirm = { call: { tool: "look" }, made_if: { type: "contains_text", expected: "paid" } };
const IN_DOUBT = { outcome: "unknown" };

const write = (more) => ({
  tool: "pay",
  arguments: FIRST,
  outcome: "succeeded",
  attempt_id: "earlier:r1:a1",
  call_id: "e",
  idempotency_key: "key",
  was_absent_before: true,
  ...more,
});
const logged = (belongs_to, more) => ({ earlier_writes: [write({ belongs_to, ...more })] });
const inAnotherRun = (more) => ({ claimed: [write({ run_id: "other", claim_sequence: 1, ...more })] });
const tried = (call_id, more) => ({
  type: "tool_call",
  call_id,
  tool: "pay",
  arguments: FIRST,
  effect: "write",
  idempotency_key: "key",
  was_absent_before: true,
  ...more,
});
const answered = (call_id, more) => ({ type: "tool_result", call_id, ok: true, text: "", ...more });
const inThisAttempt = (result) => ({ entries: [tried("b"), answered("b", result)] });
const looked = (shows_it_was_made, entries = []) => ({
  confirm,
  looked_for: ["key"],
  entries: [...entries, { type: "confirmation", call_id: "c", idempotency_key: "key", shows_it_was_made }],
});

function decide(args, given = {}) {
  const { earlier_writes = [], claimed = [], entries = [], looked_for = [], ruling, task, ...rules } = given;
  return decideWrite(
    { call_id: "c", tool: "pay", arguments: args },
    {
      task: { run_id: "r", attempt_id: "a:r1:a2", earlier_writes, ...task },
      rules: { identity: [], ...rules },
      looked_for: new Set(looked_for),
      ...{ claimed, entries, ruling },
    },
  );
}

function outcome(args, given) {
  const { type, kind, on_word_of, idempotency_key, caution } = decide(args, given);
  if (caution) return "caution";
  return kind ?? [type, on_word_of, idempotency_key].filter(Boolean).join(" ");
}

/** The situation once a person has answered the question that it raises. */
const after = (choice, args, given) => ({ ...given, ruling: { choice, covers: decide(args, given).covers } });

/** By the first two cells of each row of the table in docs/reference/writes.md. */
const TABLE = {
  "was made by an earlier attempt of this step | is identical": [
    [
      "with its keys in another order",
      { note: "Sorry!", order: "A-1" },
      logged("this_step"),
      "answer_from_record",
    ],
    [
      "as it was before a person edited it",
      OTHER,
      logged("this_step", { edited_from: OTHER }),
      "answer_from_record",
    ],
    [
      "when the model insists",
      FIRST,
      { ...logged("this_step"), ...inThisAttempt({ answered_by: "record" }) },
      "approval",
    ],
  ],
  "was made anywhere else, or in this attempt | is the same write": [
    ["by an accepted step", FIRST, logged("other_work"), "approval"],
    ["by a step that a revision replaced", FIRST, logged("unaccepted_work"), "approval"],
    ["by another item", FIRST, logged("another_item"), "approval"],
    ["in this attempt", FIRST, inThisAttempt(), "approval"],
    ["by an earlier attempt, in other words", REWORDED, { ...logged("this_step"), ...byOrder }, "approval"],
    ["by another run", REWORDED, { ...inAnotherRun(), ...byOrder }, "approval"],
    ["with its identity spelt otherwise", { order: " a-1" }, { ...inAnotherRun(), ...byOrder }, "approval"],
    ["in another scope", FIRST, inAnotherRun({ hidden: "other_scope", arguments: {} }), "approval"],
    ["and approved, under a new key", FIRST, after("approve", FIRST, logged("other_work")), "make"],
    ["and counted", FIRST, after("done", FIRST, logged("other_work")), "count person"],
  ],
  "is in doubt | is the same write": [
    ["after an error", FIRST, inThisAttempt({ ok: false }), "unknown_outcome"],
    ["after an interruption", FIRST, { entries: [tried("c")] }, "unknown_outcome"],
    ["in an earlier attempt", FIRST, logged("this_step", IN_DOUBT), "unknown_outcome"],
    ["in another run", REWORDED, { ...inAnotherRun(IN_DOUBT), ...byOrder }, "unknown_outcome"],
    ["and repeated, under its key", FIRST, after("repeat", FIRST, logged("this_step", IN_DOUBT)), "make key"],
    ["and said to be done", FIRST, after("done", FIRST, { entries: [tried("c")] }), "count person"],
    ["with a confirm", FIRST, { ...logged("this_step", IN_DOUBT), confirm }, "confirm"],
    [
      "that confirm showed even before it was sent",
      FIRST,
      { ...logged("this_step", { ...IN_DOUBT, was_absent_before: false }), confirm },
      "unknown_outcome",
    ],
    ["that confirm finds", FIRST, looked(true, [tried("c")]), "count confirm"],
    ["that confirm does not find", FIRST, looked(false, [tried("c")]), "unknown_outcome"],
    [
      "that confirm finds, and so was made elsewhere",
      FIRST,
      { ...inAnotherRun(IN_DOUBT), ...looked(true) },
      "approval",
    ],
    [
      "that confirm could take for an earlier one",
      FIRST,
      { ...inAnotherRun({ idempotency_key: "first" }), entries: [tried("c")], confirm },
      "unknown_outcome",
    ],
  ],
  "is in doubt, or was made by an attempt that was not accepted | differs, and the tool has no `identity`": [
    ["after an error", REWORDED, inThisAttempt({ ok: false }), "approval"],
    ["in doubt in another step", REWORDED, logged("other_work", IN_DOUBT), "approval"],
    ["by a rejected attempt", OTHER, logged("this_step"), "approval"],
    ["by a replaced step", OTHER, logged("unaccepted_work"), "approval"],
    [
      "or the call leaves the identity out",
      { note: "x" },
      { ...logged("other_work"), ...byOrder },
      "approval",
    ],
    ["and approved", OTHER, after("approve", OTHER, logged("this_step")), "make"],
    ["but not by another item of the batch", OTHER, logged("another_item", IN_DOUBT), "make"],
    ["and not by an accepted step", OTHER, logged("other_work"), "make"],
    ["and not in this attempt, with no error", OTHER, inThisAttempt(), "make"],
  ],
  "any | has another identity": [
    ["after a rejected attempt", OTHER, { ...logged("this_step"), ...byOrder }, "make"],
    ["after a write in doubt", OTHER, { ...inThisAttempt({ ok: false }), ...byOrder }, "make"],
  ],
};

test("the table here has the rows of the one in the docs", () => {
  const page = readFileSync(new URL("../../../../docs/reference/writes.md", import.meta.url), "utf8");
  const rows = /^\| The earlier write .*?\n\n/ms.exec(page)[0].trim().split("\n").slice(2);
  const openingOf = (row) =>
    row
      .split("|", 3)
      .slice(1)
      .map((cell) => cell.trim())
      .join(" | ");
  expect(rows.map(openingOf)).toEqual(Object.keys(TABLE));
});

describe.each(Object.entries(TABLE))("%s", (_row, cases) => {
  test.each(cases)("%s", (_name, args, given, expected) => expect(outcome(args, given)).toBe(expected));
});

const meant = { task: { identical_step_ids: ["earlier"] } };
const restored = { task: { may_have_lost_writes: true } };
const denied = { task: { denied_calls: [{ tool: "pay", arguments: FIRST }] } };

test.each([
  ["a write that was not made", inThisAttempt({ ok: false, not_made: true }), "make"],
  [
    "a try that was turned away",
    { entries: [tried("c"), { type: "failed_try", call_id: "c", failure: "not_made" }] },
    "make",
  ],
  ["a write to another tool", logged("this_step", { tool: "mail" }), "make"],
  [
    "another step's call, which a person edited to another identity",
    { ...logged("other_work", { arguments: OTHER, edited_from: FIRST }), ...byOrder },
    "make",
  ],
  [
    "another step's call, which a person edited",
    logged("other_work", { arguments: OTHER, edited_from: FIRST }),
    "approval",
  ],
  ["no write, if it lacks a part of its identity", { identity: ["order", "line"] }, "caution"],
  ["an identical call step", { ...logged("other_work"), ...meant }, "make"],
  [
    "an identical call step with the same identity",
    { ...logged("other_work"), ...meant, ...byOrder },
    "approval",
  ],
  ["a repeatable write", { ...logged("this_step"), repeatable: true }, "make"],
  [
    "a repeatable write with the same identity",
    { ...inThisAttempt(), repeatable: true, ...byOrder },
    "approval",
  ],
  [
    "its own interrupted try at a repeatable write",
    { entries: [tried("c")], repeatable: true },
    "unknown_outcome",
  ],
  ["a restore", restored, "unknown_outcome"],
  ["a restore that kept the write", { ...restored, ...logged("this_step") }, "answer_from_record"],
  ["a denial", denied, "caution"],
])("a call after %s", (_name, given, expected) => {
  expect(outcome(FIRST, given)).toBe(expected);
});

describe("an answer covers the writes as they were shown", () => {
  const asked = { ...inAnotherRun(IN_DOUBT), ...byOrder };
  const { ruling } = after("repeat", FIRST, asked);

  test.each([
    ["has since been made", inAnotherRun(), "approval"],
    ["has since been tried again", inAnotherRun({ ...IN_DOUBT, claim_sequence: 2 }), "unknown_outcome"],
    ["is another one", inAnotherRun({ ...IN_DOUBT, run_id: "third" }), "unknown_outcome"],
  ])("and not one that %s", (_name, now, expected) => {
    expect(outcome(FIRST, { ...asked, ...now, ruling })).toBe(expected);
  });

  test("and not an edit that makes the call the same as one of them", () => {
    expect(outcome(FIRST, after("approve", OTHER, logged("unaccepted_work")))).toBe("approval");
  });

  test("and an ordinary approval covers none", () => {
    expect(outcome(FIRST, { ...inAnotherRun(), ruling: { choice: "approve" } })).toBe("approval");
  });
});

test("a repeat is approved only if that very call was sent before", () => {
  const isApproved = (args, given) => decide(args, after("repeat", args, given)).is_approved;
  const doubted = { ...inAnotherRun(IN_DOUBT), ...byOrder };
  expect([isApproved(FIRST, doubted), isApproved(REWORDED, doubted), isApproved(FIRST, restored)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("an edited write in doubt is asked about as it was sent", () => {
  expect(decide(OTHER, logged("this_step", { ...IN_DOUBT, edited_from: OTHER })).arguments).toEqual(FIRST);
});

test("a person is shown the most alike write first, which is the one that done counts", () => {
  const earlier_writes = [FIRST, ...["x", "y", "z"].map((order) => ({ order }))].map((args, call_id) =>
    write({ belongs_to: "this_step", arguments: args, call_id }),
  );
  const question = decide(REWORDED, { earlier_writes });
  const { reason } = describeWriteQuestion(question, { shown: writesToShow(question) });
  expect(reason).toMatch(/^.*\n- Step earlier of run r made pay {"order":"A-1".*\n(.*\n)+- and 1 more/);
  expect(decide(REWORDED, after("done", REWORDED, { earlier_writes })).write.arguments).toEqual(FIRST);
});

test("a repeat that is refused leaves the first try in doubt", () => {
  const entries = [tried("c"), tried("c"), answered("c", { ok: false, not_made: true })];
  expect(writesIn(entries, "a")).toMatchObject([IN_DOUBT]);
});

test("an identity is claimed across runs, and arguments within one", () => {
  const hash = (args, rules, run_id) =>
    claimsNeededFor({ tool: "pay", arguments: args }, { identity: [], ...rules }, { run_id })[0].hash;
  const nested = { identity: ["/to/id"] };
  expect(hash({ to: { id: 17 } }, nested, "r")).toBe(hash({ to: { id: " 17" }, note: "x" }, nested, "s"));
  expect(hash(FIRST, byOrder, "r")).not.toBe(hash(OTHER, byOrder, "r"));
  expect(hash(FIRST, {}, "r")).not.toBe(hash(FIRST, {}, "s"));
});
