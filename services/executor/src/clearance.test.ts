import { describe, expect, test } from "vitest";
import { clear } from "./clearance.ts";

const FIRST = { order: "A-1", note: "Sorry!" };
const REWORDED = { order: "A-1", note: "We apologise." };
const OTHER = { order: "B-2", note: "Sorry!" };

const paid = (more) => ({
  tool: "pay",
  arguments: FIRST,
  outcome: "succeeded",
  is_separate: false,
  ...more,
});

function cleared(args, { earlier = [], calls = [], ruling, shown = args, ...tool } = {}) {
  const clearance = clear(
    { call_id: "c", tool: "pay", arguments: args },
    {
      tool: { name: "pay", effect: "write", approval: "never", identity: [], input_schema: {}, ...tool },
      calls,
      task: {
        earlier_writes: earlier,
        ruling: ruling && {
          request_id: "q1",
          call: { call_id: "c", tool: "pay", arguments: shown },
          choice: ruling,
        },
      },
      catalogue: { tools: [], problems: [] },
    },
  );
  return clearance.kind ?? (clearance.reply ? `reply ${clearance.reply.ok}` : clearance.type);
}

describe("a write that is asked for again", () => {
  const recalled = { call_id: "b", tool: "pay", arguments: FIRST, result: { answered_by: "record" } };
  const byOrder = { identity: ["order"] };

  test.each([
    ["identical, with its keys in another order", { note: "Sorry!", order: "A-1" }, {}, "recall"],
    ["identical, after it was answered from the record", FIRST, { calls: [recalled] }, "approval"],
    [
      "identical to one whose outcome is unknown",
      FIRST,
      { earlier: [paid({ outcome: "unknown" })] },
      "unknown_outcome",
    ],
    ["and to be repeated", FIRST, { earlier: [paid({ outcome: "unknown" })], ruling: "repeat" }, "make"],
    ["as it was before a person edited it", OTHER, { earlier: [paid({ edited_from: OTHER })] }, "recall"],
    ["identical to an accepted step's", FIRST, { earlier: [paid({ is_separate: true })] }, "recall"],
    ["reworded", REWORDED, {}, "approval"],
    ["different, with no identity to tell by", OTHER, {}, "approval"],
    ["different from an accepted step's", OTHER, { earlier: [paid({ is_separate: true })] }, "make"],
    ["with a new identity", OTHER, byOrder, "make"],
    ["with the same identity", REWORDED, byOrder, "approval"],
    [
      "with an accepted step's identity",
      REWORDED,
      { ...byOrder, earlier: [paid({ is_separate: true })] },
      "approval",
    ],
    ["with its identity spelt otherwise", { order: " a-1" }, byOrder, "approval"],
    ["with its identity left out", { note: "x" }, byOrder, "approval"],
    [
      "after a repeat that failed",
      FIRST,
      {
        earlier: [],
        calls: [{ ...recalled, effect: "write", result: { ok: false }, was_interrupted: true }],
      },
      "approval",
    ],
    ["of another tool", FIRST, { earlier: [paid({ tool: "mail" })] }, "make"],
    ["of an idempotent tool", FIRST, { effect: "idempotent" }, "make"],
    ["and approved", REWORDED, { ruling: "approve" }, "make"],
    ["and denied", REWORDED, { ruling: "deny" }, "reply false"],
  ])("%s", (_name, args, situation, outcome) => {
    expect(cleared(args, { earlier: [paid()], ...situation })).toBe(outcome);
  });

  test("is shown beside the earlier writes that are most like it", () => {
    const earlier_writes = [
      paid({ is_separate: true }),
      ...["x", "y", "z"].map((order) => paid({ arguments: { order } })),
    ];
    const tool = { effect: "write", identity: [], input_schema: {} };
    const { reason } = clear(
      { call_id: "c", tool: "pay", arguments: REWORDED },
      { tool, calls: [], task: { earlier_writes } },
    );
    expect(reason).toMatch(/one of 4 earlier writes.*\npay {"order":"A-1"/);
  });

  test("within one attempt is deliberate", () => {
    expect(
      cleared(FIRST, { calls: [{ call_id: "b", tool: "pay", arguments: FIRST, result: { ok: true } }] }),
    ).toBe("make");
  });
});

describe("a call that began and has no result", () => {
  const begun = (more) => [{ call_id: "c", tool: "pay", arguments: FIRST, effect: "write", ...more }];

  test.each([
    ["a read", { calls: begun({ effect: "read" }), effect: "read" }, "make"],
    ["a write", { calls: begun() }, "unknown_outcome"],
    ["a write, though the config now calls it a read", { calls: begun(), effect: "read" }, "unknown_outcome"],
    ["a write that a person says is done", { calls: begun(), ruling: "done" }, "reply true"],
    ["a write that a person says to repeat", { calls: begun(), ruling: "repeat" }, "make"],
    [
      "a repeat that was interrupted too",
      { calls: begun({ request_id: "q1" }), ruling: "repeat" },
      "unknown_outcome",
    ],
    ["an approved write", { calls: begun({ request_id: "q1" }), ruling: "approve" }, "unknown_outcome"],
  ])("%s", (_name, situation, outcome) => {
    expect(cleared(FIRST, situation)).toBe(outcome);
  });
});

describe("a gated call", () => {
  const begun = [{ call_id: "c", tool: "pay", arguments: OTHER, effect: "idempotent", request_id: "q1" }];

  test.each([
    ["asks", {}, "approval"],
    ["asks though it only reads", { effect: "read" }, "approval"],
    [
      "is not put to a person if it does not fit its schema",
      { input_schema: { required: ["amount"] } },
      "reply false",
    ],
    ["is made once approved", { ruling: "approve" }, "make"],
    ["asks again if it is not the call that was shown", { ruling: "approve", shown: OTHER }, "approval"],
    ["is answered from the record without asking", { earlier: [paid()] }, "recall"],
    ["is not asked about twice when it is safe to make again", { calls: begun, ruling: "approve" }, "make"],
  ])("%s", (_name, situation, outcome) => {
    expect(cleared(FIRST, { approval: "always", ...situation })).toBe(outcome);
  });
});

test("an edited write of unknown outcome is asked about, and repeated, as it was sent", () => {
  const earlier_writes = [paid({ outcome: "unknown", edited_from: OTHER })];
  const tool = { name: "pay", effect: "write", approval: "always", identity: [], input_schema: {} };
  const given = (ruling) =>
    clear(
      { call_id: "c", tool: "pay", arguments: OTHER },
      { tool, calls: [], task: { earlier_writes, ruling } },
    );
  const { kind, call } = given();
  expect([kind, call.arguments]).toEqual(["unknown_outcome", FIRST]);
  expect(given({ request_id: "q1", call, choice: "done" })).toMatchObject({
    reply: { ok: true },
    ruling: { arguments: FIRST },
  });
  expect(given({ request_id: "q1", call, choice: "repeat" })).toMatchObject({
    type: "make",
    ruling: { arguments: FIRST },
  });
  expect(given({ request_id: "q1", call: { ...call, arguments: REWORDED }, choice: "repeat" }).type).toBe(
    "parked",
  );
});
