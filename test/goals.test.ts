import { describe, expect, test } from "vitest";
import { callStep, goalOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({ env: { TERCET_NAMESPACE: "acme" } });

/** Publishes as a program that knows only NATS, and finds the run as the docs say to. */
async function publish(body) {
  const { seq } = await stack.plain.jetstream().publish("acme.goals", body);
  const log = await stack.plain.jetstream().consumers.get("acme_events");
  for await (const message of await log.consume()) {
    const started = message.json().events?.find(({ goal_sequence }) => goal_sequence === seq);
    if (started) return stack.client.wait(started.run_id);
  }
}

async function lastDeadLetter() {
  const manager = await stack.plain.jetstreamManager();
  const letter = (
    await manager.streams.getMessage("acme_dead", { last_by_subj: "acme.dead.orchestrator" })
  ).json();
  if (!letter.blob) return letter;
  const blobs = await stack.plain.jetstream().views.os("acme_blobs");
  return JSON.parse(Buffer.from(await blobs.getBlob(letter.blob)));
}

async function queuesDrained() {
  const manager = await stack.plain.jetstreamManager();
  for (const queue of ["goals", "commands", "tasks_plan", "tasks_execute", "tasks_critique", "reports"]) {
    await expect.poll(async () => (await manager.streams.info(`acme_${queue}`)).state.messages).toBe(0);
  }
}

test("plain text from a plain NATS client runs to its end", async () => {
  const run = await publish("\uFEFF Tidy the books\r\n");
  expect(run).toMatchObject({
    goal: "Tidy the books",
    status: "succeeded",
    run_id: expect.stringMatching(/^auto-/),
  });
});

test("a goal sent with no acknowledgement runs too", async () => {
  stack.plain.publish("acme.goals", JSON.stringify({ run_id: "unacknowledged", goal: "Go" }));
  await stack.plain.flush();
  await expect
    .poll(() => stack.client.show("unacknowledged").catch(String))
    .toMatchObject({ status: "succeeded" });
});

test("the same run_id, published many times and in any spelling, is one run", async () => {
  const goal = { run_id: "once", ...goalOf(callStep("pay", "ledger__pay", { key: "once" })) };
  const send = (body) => stack.plain.jetstream().publish("acme.goals", body);
  await Promise.all([send(JSON.stringify(goal)), send(JSON.stringify(goal))]);
  const run = await stack.client.wait("once");
  await send(JSON.stringify({ plan: goal.plan, goal: goal.goal, run_id: "once" }, null, 2));
  expect(await stack.client.submit(goal)).toBe("once");
  await queuesDrained();

  expect(stack.ledger("once")).toHaveLength(1);
  expect(await stack.client.show("once")).toEqual(run);
  expect((await stack.client.list({ limit: 1 }))[0].run_id).toBe("once");
});

test("the same run_id with another body is a reported conflict, and the first run stands", async () => {
  const first = await stack.run({ run_id: "taken", goal: "First" });
  await expect(stack.client.submit({ run_id: "taken", goal: "Second" })).rejects.toThrow("conflict");

  const body = JSON.stringify({ run_id: "taken", goal: "Second" });
  const refused = await publish(body);
  expect(refused).toMatchObject({
    status: "failed",
    reason: expect.stringContaining('run_id "taken" is in conflict'),
  });
  expect(await lastDeadLetter()).toMatchObject({ body, run_id: refused.run_id });
  expect(await stack.client.show("taken")).toEqual(first);
});

describe("a bad goal becomes a failed run and a dead letter with its body", () => {
  test.each([
    ["broken JSON", '{"goal": "x"', "is not JSON"],
    ["nothing", "", "goal must not be empty"],
    ["a wrong type", '{"goal": ["x"]}', "goal must be text"],
    ["a typo", '{"goal": "x", "limitz": {}}', 'no field "limitz"'],
    ["an id that is no subject token", '{"goal": "x", "run_id": "a.>"}', "run_id must be"],
    ["an unknown blueprint", '{"goal": "x", "blueprint": "constructor"}', "use one of: default"],
    ["a tool server", '{"goal": "x", "mcpServers": {}}', 'no field "mcpServers"'],
    ["deep nesting", `{"goal": "x", "input": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`, "limit of 64"],
    ["too many bytes", '"'.repeat(1_000_000), "over the limit of 512 KiB"],
    ["bytes that are not text", Buffer.from([0x89, 0x50, 0x4e, 0x47]), "send it as UTF-8"],
  ])("%s", async (_name, body, problem) => {
    const run = await publish(body);
    expect(run).toMatchObject({ status: "failed", reason: expect.stringContaining(problem), steps: [] });
    const letter = await lastDeadLetter();
    expect(letter).toMatchObject({ subject: "acme.goals", reason: run.reason, run_id: run.run_id });
    expect(Buffer.from(letter.body, letter.encoding).equals(Buffer.from(body))).toBe(true);
  });

  test("under its own run_id, if that is usable", async () => {
    expect(await publish('{"run_id": "mine", "goal": 7}')).toMatchObject({
      run_id: "mine",
      status: "failed",
    });
  });
});

test("junk on any queue blocks nothing", async () => {
  const subjects = [
    "commands.answer.x",
    "commands.other",
    "reports.critic",
    "reports.nobody",
    "tasks.plan",
    "tasks.execute.default",
    "tasks.critique",
  ];
  for (const subject of subjects) await stack.plain.jetstream().publish(`acme.${subject}`, "junk");
  expect((await publish("Carry on")).status).toBe("succeeded");
  await queuesDrained();
});
