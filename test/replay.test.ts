import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { connectBus } from "@tercet/bus";
import { Recording } from "@tercet/contracts";
import { replayRecording } from "@tercet/evaluation";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { folderWith, inRepository } from "./support/files.ts";
import { startNats } from "./support/nats.ts";
import { tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import {
  afterCalling,
  calling,
  callStep,
  descriptionIn,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  verdictOf,
} from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  config: {
    workspace: { shell: true },
    tools: { ledger__pay: { timeout: "300ms" } },
    blueprints: { small: { context: { compact_at_tokens: 6_000, keep_recent_tokens: 1_000 } } },
  },
});
const nats = { plays: 0 };
beforeAll(async () => Object.assign(nats, await startNats()));
afterAll(() => nats.stop());

const fixture = (name) => inRepository(`test/fixtures/${name}.json.gz`);
const textOf = (name) => String(gunzipSync(readFileSync(fixture(name))));

async function play(recording) {
  const bus = await connectBus(
    { NATS_URL: nats.url, TERCET_NAMESPACE: `play${nats.plays++}` },
    { name: "test" },
  );
  const saved = Recording.parse(JSON.parse(JSON.stringify(recording)));
  return replayRecording(saved, { bus, signal: new AbortController().signal }).finally(() => bus.close());
}

/** And it has touched no tool and no model. */
async function expectToReplay({ run_id }, more = {}) {
  const before = [stack.ledger().length, stack.model.requests.length];
  expect(await play(await stack.client.record(run_id))).toMatchObject({
    differences: [],
    is_partial: false,
    ...more,
  });
  expect([stack.ledger().length, stack.model.requests.length]).toEqual(before);
}

test.each(["clean", "messy", "batch"])(
  "the %s refund run still goes as it was recorded, or else: npm run record",
  async (name) => {
    const result = await play(JSON.parse(textOf(name)));
    const tasks = textOf(name).match(/"type":"task_reported"/g).length;
    expect(result).toMatchObject({ tasks, differences: [], is_partial: false });
    // A system prompt may be reworded. What a role is told of the run may not change unnoticed.
    expect(result.changed_prompts.filter(({ part }) => part !== "system")).toEqual([]);
  },
);

const entriesOf = ({ journals }, role, attempt) =>
  journals.find((journal) => journal.role === role && journal.attempt_id === attempt).entries;

test.each([
  [
    "a critic that says something else",
    (recording) => {
      const block = entriesOf(recording, "critic", "sort:r1:a1")
        .find(({ type }) => type === "turn")
        .content.at(-1);
      block.text = block.text.replace('"retry"', '"escalate"');
    },
    { where: "verdict_recorded.verdict after critic sort:r1:a1", recorded: "retry", replayed: "escalate" },
  ],
  [
    "a call with other arguments",
    (recording) => {
      entriesOf(recording, "executor", "fetch:r1:a1")
        .find(({ type }) => type === "turn")
        .content.at(-1).input.limit = 9;
    },
    { where: "the executor at fetch:r1:a1", replayed: expect.stringContaining('"limit":9') },
  ],
  [
    "a gate that has gone",
    ({ catalogues }) => {
      // Otherwise the first call that differs would be the read that `confirm` makes before the refund.
      const refund = catalogues.default.tools.find(({ name }) => name === "shop__send_refund");
      Object.assign(refund, { approval: "never", confirm: undefined });
    },
    {
      where: "the executor at send-1:r2:a1",
      recorded: "no call",
      replayed: expect.stringContaining("send_refund"),
    },
  ],
  [
    "a write check that lets the wrong refund through",
    (recording) => {
      const block = entriesOf(recording, "critic", "send-1:r2:a1:w1")
        .find(({ type }) => type === "turn")
        .content.at(-1);
      block.text = block.text.replace('"retry"', '"accept"').replace('"summary":""', '"summary":"Fine"');
    },
    {
      where: "write_check_recorded.verdict after critic send-1:r2:a1:w1",
      recorded: "retry",
      replayed: "accept",
    },
  ],
  [
    "another rule",
    ({ log }) => {
      log[0].events[0].blueprint.limits.max_attempts = 1;
    },
    { where: "the decision after critic sort:r1:a1", replayed: { event: "step_exhausted", step_id: "sort" } },
  ],
])("%s is the first difference", async (_name, change, difference) => {
  const recording = JSON.parse(textOf("messy"));
  change(recording);
  expect((await play(recording)).differences).toMatchObject([difference]);
});

test("another model and another list of tools are named", async () => {
  const recording = JSON.parse(textOf("clean"));
  recording.log[0].events[0].blueprint.executor.model = "claude-opus-5-6";
  recording.catalogues.default.tools[0].description = "Reworded";
  const changed = (await play(recording)).changed_prompts.filter(
    ({ role, part }) => role === "executor" && part !== "system",
  );
  expect(changed.map(({ part }) => part)).toEqual(["tools", "model"]);
});

test("the command needs no key, takes a file as an editor saves it, and names one that is no recording", async () => {
  const text = JSON.stringify(JSON.parse(textOf("clean")), null, 1).replaceAll("\n", "\r\n");
  const cwd = folderWith({ "run.json": `\uFEFF${text}`, "cut.json": text.slice(0, 999) });
  expect(await tercet(["replay", "run.json"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("went as recorded"),
  });
  expect(await tercet(["replay", "cut.json"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not a whole recording"),
  });
});

test("with --live, only that role has the model, under today's settings, and each other decision is shown", async () => {
  stack.script({ critic: (request) => verdictOf(request, "accept", "Looks fine") });
  const cwd = folderWith({
    "tercet.yaml": { blueprints: { default: { critic: { instructions: "Be lenient" } } } },
  });
  const args = ["replay", fixture("messy"), "--live", "critic", "--model", "claude-opus-5-6", "--json"];
  const { code, stdout } = await stack.cli(args, { cwd });
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    {
      differences: [
        { where: "the critic at sort:r1:a1", recorded: "retry", replayed: "accept", why: "Looks fine" },
        { where: "the critic at draft:r1:a1", recorded: "escalate", replayed: "retry" },
        { where: "the critic at send-1:r2:a1:w1", recorded: "retry", replayed: "accept" },
      ],
      is_partial: false,
      live: { decisions: 15 },
    },
  ]);
  const [first] = stack.model.requests;
  expect(stack.model.requests).toHaveLength(15);
  expect([first.model, first.system[0].text.endsWith("Be lenient")]).toEqual(["claude-opus-5-6", true]);
  expect(sectionOf(first, "date")).toBe(JSON.parse(textOf("messy")).log[0].at.slice(0, 10));

  stack.script({ planner: () => planOf(draftStep("new")) });
  const planned = await stack.cli(["replay", fixture("clean"), "--live", "planner"], { cwd });
  expect(planned.stdout).toMatch(/first differs at the planner.*recorded: .*fetch.*replayed: .*"new"/s);
});

test("a write of unknown outcome, a denial, an expiry and a fault all replay", async () => {
  const replies = [{ status: 401 }];
  stack.script({ executor: () => replies.shift() });
  const steps = [
    callStep("slow", "ledger__pay", { key: "slow", hold_until: join(stack.folder, "never") }),
    modelStep("think"),
    callStep("erase", "ledger__erase", { key: "x" }),
  ];
  let run = await stack.run(goalOf(...steps));
  for (const choice of ["done", "retry", "deny", "skip"]) run = await stack.answer(run, choice);
  expect(run.status).toBe("partial");
  await expectToReplay(run);

  const run_id = await stack.client.submit({ ...goalOf(steps[2]), limits: { max_wait: "100ms" } });
  await expect.poll(async () => (await stack.client.show(run_id).catch(() => ({}))).status).toBe("failed");
  await expectToReplay({ run_id });
});

test("a cancelled run replays as far as it got, and its retry recalls the same write", async () => {
  stack.script({
    executor: (request) => afterCalling(request, ["ledger__pay", { key: "once" }]),
    critic: (request) => (stack.requestsTo("critic").length === 1 ? verdictOf(request, "retry") : undefined),
  });
  const run = await stack.run({ ...goalOf(modelStep("pay")), limits: { max_attempts: 1 } });
  await stack.client.cancel(run.run_id);
  await expectToReplay(run, { is_partial: true, tasks: 4 });
  const retried = await stack.client.wait(await stack.client.retry(run.run_id));
  expect([retried.output.pay, stack.ledger("once").length]).toEqual([
    expect.stringContaining("from the record"),
    1,
  ]);
  await expectToReplay(retried, { changed_prompts: [] });
});

test("a stepped run, and a long step that was compacted, replay", async () => {
  const keys = [1, 2, 3, 4, 5, 6];
  stack.script({
    executor: () =>
      keys.length > 0 ? calling("ledger__look", { key: `k${keys.shift()}`, pad: 5_000 }) : done("Read"),
  });
  const run = await stack.run({ ...goalOf(modelStep("a")), blueprint: "small", stepped: true });
  await stack.client.step(run.run_id, { action: "escalate", step_id: "a", reason: "Sure?" });
  await stack.answer(run, "retry");
  for (const call of [{ action: "execute" }, { action: "verify", evidence: ["I saw it"] }]) {
    await stack.client.step(run.run_id, { ...call, step_id: "a" });
    await stack.client.wait(run.run_id);
  }
  expect(stack.requestsTo("summariser").length).toBeGreaterThan(0);
  await expectToReplay(run, { changed_prompts: [] });
});

test("a run on a workspace replays, and runs none of its commands", async (context) => {
  need("bwrap", context);
  stack.script({
    executor: (request) => {
      const name = descriptionIn(request).at(-1);
      if (exchangesOf(request).length === 0)
        return calling("workspace__shell", { command: `date +%N > ${name}` });
      return done("Written", { files_changed: [name] });
    },
  });
  const checked = (id) =>
    modelStep(id, { criteria: [{ name: "runs", type: "command", expected: "date +%N" }] });
  const workspace = folderWith({ "a.txt": "a" });
  const run = await stack.client.wait(
    await stack.client.submit(goalOf(checked("x"), checked("y")), { workspace }),
  );
  expect(run.files_changed).toEqual(["x", "y"]);
  // A command that ran again would print another time, into the critic's brief.
  await expectToReplay(run, { changed_prompts: [] });
});
