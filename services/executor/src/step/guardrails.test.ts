import { Guardrails } from "@tercet/contracts";
import { expect, test } from "vitest";
import { appendWarningIfRepeating, findHalt } from "./guardrails.ts";

const read = (tool, key, text = "same") => ({ tool, key, text, effect: "read", ok: true });
const failing = (tool, key) => ({ ...read(tool, key), ok: false });
const write = (tool, key) => ({ ...read(tool, key), effect: "write" });

/** Makes one call a turn, and says at which call the first warning and the halt came. */
async function spin(callAt, settings = {}) {
  const limits = Guardrails.parse(settings);
  const journal = { entries: [], append: async (...added) => void journal.entries.push(...added) };
  let warned = "never";
  for (let n = 1; n <= 60; n++) {
    const { tool, key, effect, polling, ...result } = callAt(n);
    const call_id = `c${n}`;
    await journal.append(
      { type: "turn" },
      { type: "tool_call", call_id, tool, arguments: { key }, effect, polling },
      { type: "tool_result", call_id, ...result },
    );
    const halt = findHalt(journal.entries, limits);
    if (halt) return { warned, halted: `${halt.pattern} at ${n}` };
    await appendWarningIfRepeating(journal, limits);
    if (warned === "never" && journal.entries.at(-1).type === "warning")
      warned = `${journal.entries.at(-1).pattern} at ${n}`;
  }
  return { warned, halted: "never" };
}

test.each([
  ["the same call fails", () => failing("a", 1), "same_call_fails at 2", "same_call_fails at 5"],
  ["the same tool fails", (n) => failing("a", n), "same_tool_fails at 3", "same_tool_fails at 8"],
  ["every tool fails", (n) => failing(`t${n}`, n), "any_tool_fails at 8", "any_tool_fails at 15"],
  ["a read gives the same result", () => read("a", 1), "same_result at 2", "same_result at 5"],
  ["a write gives the same result", () => write("a", 1), "same_result at 2", "same_result at 5"],
  ["a cycle of two writes", (n) => write("a", n % 2), "cycle at 4", "cycle at 8"],
  [
    "a cycle of an edit, its undoing and two tests",
    (n) => (n % 2 ? write("edit", n % 4) : failing("test", 0)),
    "cycle at 8",
    "cycle at 16",
  ],
  ["a healthy edit-and-test loop", (n) => (n % 2 ? write("edit", n) : failing("test", 0)), "never", "never"],
  ["a read after each write", (n) => (n % 2 ? write("edit", n) : read("status", 0)), "never", "never"],
  [
    "a look after each write that failed and may have been made",
    (n) => (n % 2 ? read("a", 1) : { ...write("b", n), ok: false }),
    "same_tool_fails at 6",
    "same_tool_fails at 16",
  ],
  [
    "a look after each write that was not made",
    (n) => (n % 2 ? read("a", 1) : { ...write("b", n), ok: false, not_made: true }),
    "same_result at 3",
    "same_result at 9",
  ],
  ["a read whose result moves on", (n) => read("a", 1, `${n}%`), "never", "never"],
  ["a poller", () => ({ ...read("a", 1), polling: true }), "never", "never"],
  [
    "a poller that sleeps",
    (n) => (n % 2 ? { ...read("a", 1), polling: true } : write("sleep", 1)),
    "never",
    "never",
  ],
  [
    "a poller that fails",
    () => ({ ...failing("a", 1), polling: true }),
    "same_call_fails at 2",
    "same_call_fails at 5",
  ],
])("%s", async (_name, callAt, warned, halted) => {
  expect(await spin(callAt)).toEqual({ warned, halted });
});

test("thresholds can be changed, and hard stops turned off", async () => {
  expect(await spin(() => read("a", 1), { same_result: { halt: 9 } })).toMatchObject({
    halted: "same_result at 9",
  });
  expect(await spin(() => read("a", 1), { hard_stops: false })).toEqual({
    warned: "same_result at 2",
    halted: "never",
  });
});

test("a model whose calls of one turn all fail is warned first, and may still answer", async () => {
  const limits = Guardrails.parse({});
  const journal = { entries: [], append: async (...added) => void journal.entries.push(...added) };
  const fail = (call_id) => [
    { type: "tool_call", call_id, tool: "a", arguments: { call_id }, effect: "read" },
    { type: "tool_result", call_id, ok: false, text: "No such file" },
  ];
  const haltAfter = async (...added) => {
    await journal.append(...added);
    return findHalt(journal.entries, limits)?.pattern;
  };
  expect(await haltAfter({ type: "turn" }, ...[..."0123456789"].flatMap(fail))).toBeUndefined();
  await appendWarningIfRepeating(journal, limits);
  expect(journal.entries.at(-1).text).toContain("At 11 the attempt is halted");
  expect(await haltAfter({ type: "turn" })).toBeUndefined();
  expect(await haltAfter(...fail("again"))).toBe("same_tool_fails");
});

test("a read that keeps failing halts the attempt, although another ran beside it and was journaled last", async () => {
  const limits = Guardrails.parse({});
  const journal = { entries: [], append: async (...added) => void journal.entries.push(...added) };
  const halts = [];
  for (let n = 1; n <= 5; n++) {
    await journal.append(
      { type: "turn" },
      { type: "tool_call", call_id: `bad${n}`, tool: "a", arguments: {}, effect: "read" },
      { type: "tool_call", call_id: `good${n}`, tool: "b", arguments: { n }, effect: "read" },
      { type: "tool_result", call_id: `bad${n}`, ok: false, text: "no" },
      { type: "tool_result", call_id: `good${n}`, ok: true, text: "yes" },
    );
    halts.push(findHalt(journal.entries, limits)?.pattern);
    await appendWarningIfRepeating(journal, limits);
  }
  expect(halts).toEqual([...Array(4), "same_call_fails"]);
});
