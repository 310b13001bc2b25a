import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ExactNumber } from "@tercet/client";
import { exchangesOf } from "@tercet/scripted-model";
import { afterAll, expect, test } from "vitest";
import { openBank, serveBank } from "./support/bank.ts";
import { LONG_ID } from "./support/bank-server.mjs";
import { openBrowser } from "./support/browser.ts";
import { folderWith } from "./support/files.ts";
import { startGateway } from "./support/gateway.ts";
import { calling, callStep, done, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const bank = openBank();
const [plain, events] = await Promise.all([serveBank(bank), serveBank(bank, { asEvents: true })]);
afterAll(() => [plain, events].map(({ close }) => close()));

const stack = useStack({
  config: {
    mcpServers: { bank: bank.server, plain: { url: plain.url }, events: { url: events.url } },
    tools: { bank__refund: { approval: "always" } },
  },
});

/** Each differs from its neighbours only in digits that a double would lose. */
const idEndingIn = (digit) => `987654321098765432${digit}`;
const sentAsNumber = (id) => [{ text: expect.stringContaining(`"order":${id}`) }];
const refunding = (id) => goalOf(callStep("a", "bank__refund", { order: new ExactNumber(id) }));

test.each(["bank", "plain", "events"])(
  "a long id goes from a result of %s, through a pointer, to a write",
  async (server) => {
    const run = await stack.run(
      goalOf(
        callStep("find", `${server}__find`, {}),
        callStep("pay", `${server}__pay`, { order: { $from: "/steps/find/id" }, note: server }),
      ),
    );
    expect(bank.payments(LONG_ID).filter(({ note }) => note === server)).toMatchObject(sentAsNumber(LONG_ID));
    expect(String(run.steps[0].output.id)).toBe(LONG_ID);
    expect((await stack.cli(["show", run.run_id, "--json"])).stdout).toContain(`"id": ${LONG_ID}`);
  },
);

test("a long id in a model's arguments and output reaches the tool, later steps, exports and replays", async () => {
  const id = idEndingIn(1);
  stack.script({
    executor: (request) =>
      exchangesOf(request).length === 0
        ? calling("bank__pay", { order: new ExactNumber(id) })
        : done(`{"paid": ${id}}`),
  });
  const run = await stack.run(
    goalOf(modelStep("a"), callStep("b", "bank__click", { order: { $from: "/steps/a/paid" } })),
  );
  expect(bank.payments(id)).toMatchObject([...sentAsNumber(id), ...sentAsNumber(id)]);
  expect(String(exchangesOf(stack.requestsTo("executor")[1])[0].arguments.order)).toBe(id);
  expect(stack.requestsTo("critic")[0].messages[0].content[0].text).toContain(`"order":${id}`);

  const out = folderWith();
  await stack.cli(["export", "--out", out]);
  expect(readFileSync(join(out, "accepted.jsonl"), "utf8")).toContain(`{\\"order\\":${id}}`);
  await stack.cli(["replay", run.run_id, "--save", join(out, "run.json")]);
  expect(readFileSync(join(out, "run.json"), "utf8")).toContain(`"order":${id}`);
  expect((await stack.cli(["replay", join(out, "run.json")])).code).toBe(0);
});

test("a long id in a goal file, and in an edit, is shown and sent whole", async () => {
  const [asked, edited] = [idEndingIn(2), idEndingIn(3)];
  const plan = JSON.stringify(goalOf(callStep("a", "bank__refund", { order: { $from: "/input/id" } })).plan);
  const file = join(
    folderWith({ "g.yaml": `run_id: from-file\ngoal: Pay\ninput: { id: ${asked} }\nplan: ${plan}\n` }),
    "g.yaml",
  );
  expect((await stack.cli(["run", "--file", file])).code).toBe(3);
  expect((await stack.cli(["inbox"])).stdout).toContain(`"order": ${asked}`);
  await stack.cli([
    "answer",
    "from-file",
    "approve",
    "--request",
    "q1",
    "--arguments",
    `{"order":${edited}}`,
  ]);
  await stack.client.wait("from-file");
  expect([bank.payments(asked), bank.payments(edited)]).toMatchObject([[], sentAsNumber(edited)]);
});

test("the HTTP API and the console keep the digits", async (context) => {
  const [asked, edited] = [idEndingIn(4), idEndingIn(5)];
  const gateway = await startGateway(stack);
  await gateway.post("/runs", JSON.stringify({ ...refunding(asked), run_id: "by-http" }));
  await stack.client.wait("by-http");
  expect(await text(await gateway.open("/runs/by-http"))).toContain(`"order":${asked}`);

  const { page, complaints } = await openBrowser(context);
  await page.goto(gateway.linkTo("/runs/by-http"));
  const card = page.getByRole("article", { name: "Request q1 of by-http" });
  await card.getByText(asked, { exact: true }).waitFor();
  await card.getByRole("button", { name: "Edit", exact: true }).click();
  await card.getByLabel("order", { exact: true }).fill(edited);
  await card.getByRole("button", { name: "Approve as edited" }).click();
  await expect.poll(() => bank.payments(edited)).toMatchObject(sentAsNumber(edited));
  expect([bank.payments(asked), complaints]).toEqual([[], []]);
});

test("a number that a program has already rounded is refused, with the reason", async () => {
  const goal = goalOf(callStep("a", "bank__pay", { order: Number(idEndingIn(6)) }));
  await expect(stack.client.submit(goal)).rejects.toThrow(/order .* may already have been rounded/);
});

test("an id of 16 digits reaches the tool beside text in any script", async () => {
  const order = new ExactNumber("9007199254740993");
  await stack.run({ ...goalOf(callStep("a", "bank__pay", { note: "返金", order })), goal: "Верни деньги" });
  expect(bank.payments(order.digits)).toMatchObject([{ note: "返金", ...sentAsNumber(order)[0] }]);
});
