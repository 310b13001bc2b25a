import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { buttonIn, consoleOf, erasing, expectSoundPage, pressAndAnswer } from "./support/console.ts";
import { folderWith, freePort } from "./support/files.ts";
import { startGateway } from "./support/gateway.ts";
import { need } from "./support/programs.ts";
import {
  afterCalling,
  callStep,
  descriptionIn,
  draftStep,
  goalOf,
  modelStep,
  planOf,
} from "./support/script.ts";
import { startStack, useStack } from "./support/stack.ts";

const TICKET = {
  type: "object",
  additionalProperties: false,
  required: ["customer"],
  properties: {
    customer: { type: "string", description: "Who wrote in" },
    amount: { type: "number", default: 5 },
    channel: { enum: ["mail", "phone"] },
    orders: { type: "array", items: { type: "string" } },
  },
};

const stack = useStack({
  config: {
    workspace: { shell: true },
    blueprints: { ticket: { input: TICKET }, team: { specialists: { billing: { description: "Bills" } } } },
  },
});
const { ending, openConsole, withoutOrchestrator } = consoleOf(stack);

const idsListed = (page) => page.locator(".run-row code").allTextContents();

test("runs are found by words of the goal or the input, by id, by blueprint and by scope", async (context) => {
  const plan = goalOf(callStep("look", "ledger__look", { key: "k" })).plan;
  const long = `${"Some preamble. ".repeat(20)}Refund the Zürich lamp`;
  await stack.run({ run_id: "found-1", goal: long, plan, scope: "acme/north" });
  await stack.run({
    run_id: "found-2",
    goal: "Refund the shade",
    plan,
    blueprint: "ticket",
    input: { customer: "c-4711" },
  });
  await stack.run({ run_id: "other", goal: "Something like found-1", plan, scope: "globex" });
  const { page, gateway } = await openConsole(context, "/");
  async function expectSearch(words, ids) {
    await page.getByLabel("Search runs").fill(words);
    await page.keyboard.press("Enter");
    await expect.poll(() => idsListed(page)).toEqual(ids);
  }
  await expectSearch("LAMP zürich", ["found-1"]);
  await expectSearch('"customer": "c-4711"', ["found-2"]);
  await expectSearch("found-1", ["found-1", "other"]);
  await expectSearch("refund", ["found-2", "found-1"]);
  await page.getByLabel("Filter by blueprint").selectOption("ticket");
  await expect.poll(() => idsListed(page)).toEqual(["found-2"]);
  await page.goBack();
  expect(await page.locator("#scopes option").evaluateAll((all) => all.map(({ value }) => value))).toEqual([
    "acme",
    "acme/north",
    "globex",
  ]);
  await page.getByLabel("Filter by scope").fill("acme");
  await page.keyboard.press("Enter");
  await expect.poll(() => idsListed(page)).toEqual(["found-1"]);
  await expectSoundPage(page);

  const first = (await gateway.get("/runs?q=refund&limit=1")).body;
  const second = (await gateway.get(`/runs?q=refund&limit=1&cursor=${first.next_cursor}`)).body;
  expect([...first.runs, ...second.runs].map(({ run_id }) => run_id)).toEqual(["found-2", "found-1"]);
  const { stdout } = await stack.cli(["list", "-q", "c-4711 shade", "--json"]);
  expect(JSON.parse(stdout).map(({ run_id }) => run_id)).toEqual(["found-2"]);
  expect((await gateway.get(`/runs?q=${"x".repeat(201)}`)).body.problems).toEqual([
    expect.stringContaining("at most 200"),
  ]);
});

test("the form keeps its draft and has the blueprint's fields, and the run shows its input and its cost by role", async (context) => {
  const { page } = await openConsole(context, "/");
  await page.getByLabel("New goal").fill("Answer the ticket");
  await page.getByText("Input and blueprint").click();
  await page.getByLabel("Input, as JSON").fill('{ "customer": "c-9", "extra": 1 }');
  await page.getByRole("combobox", { name: "Blueprint", exact: true }).selectOption("ticket");
  await buttonIn(page, "Use fields for the input").click();
  await page.getByText("The fields cannot hold what you wrote for extra").waitFor();
  await page.getByLabel("Input, as JSON").fill('{ "customer": "c-9" }');
  await buttonIn(page, "Use fields for the input").click();
  expect(await page.getByLabel("Who wrote in").inputValue()).toBe("c-9");
  await page.getByLabel("channel").selectOption("phone");
  await page.getByLabel("orders").fill('["A-1"');
  await page.getByRole("link", { name: "Inbox" }).click();
  await page.goBack();
  await page.reload();
  await buttonIn(page, "Start run").click();
  await page.getByText("orders is not valid").waitFor();
  await expectSoundPage(page);
  await page.getByLabel("orders").fill('["A-1"]');
  await buttonIn(page, "Start run").click();

  const header = page.locator("main header");
  await header.getByText("succeeded").waitFor();
  const text = await header.innerText();
  expect(text).toContain('{"customer":"c-9","amount":5,"channel":"phone","orders":["A-1"]}');
  const [, total, ...parts] = /\$0\.(\d+) of.*planner \$0\.(\d+) \+ executor \$0\.(\d+) \+ critic \$0\.(\d+)/s
    .exec(text)
    .map(Number);
  expect([parts.reduce((sum, part) => sum + part), parts.includes(0)]).toEqual([total, false]);
  await page.getByRole("link", { name: "Runs" }).click();
  expect(await page.getByLabel("New goal").inputValue()).toBe("");
});

test("a lock file hides no other change, a long result keeps its end, and the rest of both can be loaded", async (context) => {
  const lines = (count, word) => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");
  const write = (id, path, content) => callStep(id, "workspace__write", { path, content });
  const goal = goalOf(
    write("lock", "a.lock", `${lines(22_000, "package")}`),
    write("source", "z <i>.sql", "++ kept\nselect 2;\n"),
    callStep("log", "ledger__look", { key: "log", pad: 250_000 }),
  );
  const workspace = folderWith({ "z <i>.sql": "-- a comment\nselect 1;\n" });
  const run = await stack.client.wait(await stack.client.submit(goal, { workspace }));
  const { page, gateway, complaints } = await openConsole(context, `/runs/${run.run_id}?step=log`);
  const changes = page.getByRole("region", { name: "Changes" });
  await expect
    .poll(() => changes.locator("summary").allInnerTexts())
    .toEqual(["a.lock added +22,000 −0", "z <i>.sql +2 −2"]);
  expect(await changes.locator(".diff .bad").allTextContents()).toEqual(["--- a comment\n", "-select 1;\n"]);
  expect(await changes.locator(".diff .good").allTextContents()).toEqual(["+++ kept\n", "+select 2;\n"]);
  await expectSoundPage(page);
  await changes.getByText("z <i>.sql").click();
  await changes.getByText("a.lock").click();
  await changes.getByRole("button", { name: /^Load more: [\d,]+ characters are left/ }).click();
  await expect.poll(() => changes.locator(".diff .good").count()).toBe(22_000);
  await changes.getByText("a.lock").click();

  const call = page.locator(".call", { hasText: "ledger__look" });
  await call.locator("summary").click();
  await call.getByRole("button", { name: /^Show all: [\d,]+ characters are left out/ }).click();
  await call.getByRole("button", { name: "Load more" }).click();
  await expect
    .poll(async () => (await call.locator("pre").last().textContent()).length)
    .toBe("look log done".length + 250_000);
  expect((await gateway.get(`/runs/${run.run_id}/diff/hunks?path=nothing`)).status).toBe(404);
  expect(complaints).toEqual([]);
});

test("a diff lists renamed, binary, executable and oddly named files for what they are", async (context) => {
  need("bwrap", context);
  const command = `mv old.txt 'new\t*é.txt'; printf '\\0\\1' > data.bin; chmod +x run.sh; rm gone link; ln -s run.sh link; mkdir gone; echo in > gone/x`;
  const workspace = folderWith({
    "old.txt": "The same\n".repeat(20),
    "run.sh": "true\n",
    gone: "a file\n",
    link: "text\n",
  });
  const run = await stack.client.wait(
    await stack.client.submit(goalOf(callStep("all", "workspace__shell", { command })), { workspace }),
  );
  const { files } = (await (await startGateway(stack)).get(`/runs/${run.run_id}/diff`)).body;
  expect(files).toMatchObject([
    { path: "data.bin", change: "added", lines: null },
    { path: "gone", change: "deleted", hunks: "@@ -1 +0,0 @@\n-a file\n" },
    { path: "gone/x", change: "added", hunks: "@@ -0,0 +1 @@\n+in\n" },
    { path: "link", mode_change: "100644 to 120000", lines: { added: 1, removed: 1 } },
    { path: "new\t*é.txt", change: "renamed", renamed_from: "old.txt", lines: { added: 0, removed: 0 } },
    { path: "run.sh", change: "modified", mode_change: "100644 to 100755", hunks: "" },
  ]);
});

test("a test log shows its last lines without being loaded", async (context) => {
  const log = `${"ok\n".repeat(9_000)}The tests are`;
  const run = await stack.run(goalOf(callStep("test", "ledger__look", { key: log, pad: 1 })));
  const { page } = await openConsole(context, `/runs/${run.run_id}?step=test`);
  await page.locator(".call summary").click();
  await page.locator(".call").getByText("The tests are done").waitFor();
  await page.getByRole("region", { name: "Outcome" }).getByText("The tests are done").waitFor();
});

test("a run is signalled, cancelled, retried, labelled and erased from its page", async (context) => {
  const wait = { id: "wait", description: "Wait for the scan", wait: { signal: "scan" } };
  const run_id = await stack.client.submit(
    goalOf(wait, modelStep("judged", { done_when: "It is" }), {
      ...erasing("gated"),
      depends_on: ["judged"],
    }),
  );
  const { page } = await openConsole(context, `/runs/${run_id}?step=judged`);
  await page.getByLabel("Its data").fill('{ "code": 7 }');
  await expectSoundPage(page);
  await buttonIn(page, "Send signal").click();
  await page.getByText("Waiting for you").waitFor();
  await pressAndAnswer(buttonIn(page, "Cancel run"), "accept");
  await page.locator("main header").getByText("cancelled").waitFor();

  const attempt = page.locator("li", { hasText: "Do judged" }).getByRole("article");
  await attempt.getByText("Label this verdict").click();
  await attempt.getByLabel("Why").fill("It was not");
  await buttonIn(attempt, "It was wrong").click();
  await attempt.getByText("local found this verdict wrong. It was not").waitFor();
  expect(await stack.client.show(run_id)).toMatchObject({
    steps: [{ output: { code: 7 } }, {}, {}],
    labels: [{ attempt_id: "judged:r1:a1", label: "wrong" }],
  });

  await pressAndAnswer(buttonIn(page, "Retry run"), "accept");
  await page.locator("main header").getByRole("link", { name: run_id, exact: true }).waitFor();
  await page.getByText("Waiting for you").waitFor();
  await pressAndAnswer(buttonIn(page, "Erase"), "accept");
  await page.getByText("All that was stored of 2 runs has been erased").waitFor();
  await page.goBack();
  await page.getByText(`There is no run ${run_id}`).waitFor();
});

test("data that was typed for one signal is not sent as the next", async (context) => {
  const waitFor = (signal) => ({ id: signal, description: `Wait for ${signal}`, wait: { signal } });
  const run_id = await stack.client.submit(goalOf(waitFor("scanned"), waitFor("paid")));
  const { page } = await openConsole(context, `/runs/${run_id}`);
  await page.getByLabel("Its data").fill('{ "barcode": 7 }');
  await stack.client.signal(run_id, "scanned");
  await page.getByText("Step paid waits").waitFor();
  expect(
    await page.getByLabel("Signal to send").evaluate((select) => [select.value, select.checkValidity()]),
  ).toEqual(["", false]);
  await stack.client.cancel(run_id);
});

test("a queued run shows its goal and can be cancelled, and a command that is refused later says so", async (context) => {
  const waiting = await stack.run(goalOf(erasing("twice")));
  const { page, url, gateway } = await openConsole(context, "/");
  const second = await page.context().newPage();
  await withoutOrchestrator(async () => {
    await stack.client.submit({ run_id: "early", goal: "Not yet taken", input: { order: "A-7" } });
    await page.goto(`${url}/runs/early`);
    await page.getByRole("heading", { name: "Not yet taken" }).waitFor();
    await page.getByText('{"order":"A-7"}').waitFor();
    await pressAndAnswer(buttonIn(page, "Cancel run"), "accept");
    expect((await gateway.post(`/runs/${waiting.run_id}/cancel`)).status).toBe(202);
    await page.getByText("The cancellation is stored, and waits for an orchestrator").waitFor();
    await second.goto(`${url}/runs/${waiting.run_id}`);
    await pressAndAnswer(buttonIn(second, "Cancel run"), "accept");
    await second.getByText("The cancellation is stored").waitFor();
  });
  expect((await ending({ run_id: "early" })).status).toBe("cancelled");
  await second.getByRole("alert").getByText("has already ended").waitFor();
  await page.getByText("The cancellation is stored").waitFor({ state: "detached" });
});

test("a stalled run looks stalled in the list", async (context) => {
  const run_id = await stack.client.submit({
    ...goalOf(modelStep("bill", { specialist: "billing" })),
    blueprint: "team",
  });
  const { page } = await openConsole(context, "/");
  const row = page.locator(".run-row", { hasText: run_id });
  await row.getByText("No executor is serving billing").waitFor();
  expect(await row.locator(".badge").textContent()).toBe("stalled");
  await stack.client.cancel(run_id);
});

test("a tool server that did not start is named on Fleet and on the runs that need it, and the planner is not blamed", async (context) => {
  const broken = await startStack({
    config: {
      mcpServers: { shop: { command: process.execPath, args: [join(folderWith(), "missing.js")] } },
      blueprints: { elsewhere: { tools: ["crm__*"], approvals: { plans: "always" } } },
    },
  });
  onTestFinished(() => broken.stop());
  broken.script({ planner: () => planOf(draftStep("refund", { writes: ["shop__refund"] })) });
  const run = await broken.run("Refund it");
  broken.script();
  const unconcerned = await broken.run({ goal: "Look it up", blueprint: "elsewhere" });
  expect(run.requests[0].message).toMatch(
    /^The tool server shop did not start.*No plan could be made without those tools/s,
  );

  const { page, url, gateway } = await consoleOf(broken).openConsole(context, "/fleet");
  await page.getByText("The tool server shop did not start").waitFor();
  expect((await gateway.get(`/runs/${unconcerned.run_id}`)).body).toMatchObject({
    warnings: [],
    down_servers: [],
  });
  expect((await gateway.get(`/runs/${run.run_id}`)).body.down_servers).toMatchObject([{ server: "shop" }]);
  await broken.answer(run, "fail");
  await page.goto(`${url}/runs/${run.run_id}`);
  await page
    .getByText("The planner had to do without some tools. The tool server shop did not start")
    .waitFor();
});

test("a step says what it waits for, with the cost so far, and a link whose spans do not arrive says so", async (context) => {
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await freePort()}` };
  const untraced = await startStack({ env });
  onTestFinished(() => untraced.stop());
  const hold_until = join(folderWith(), "released");
  untraced.script({
    executor: (request) => afterCalling(request, ["ledger__look", { key: "slow", hold_until }]),
  });
  const run_id = await untraced.client.submit(goalOf(modelStep("slow")));
  const { page } = await consoleOf(untraced).openConsole(context, `/runs/${run_id}`);
  await page
    .locator(".step-row")
    .getByText(/calling ledger__look .* for \d+ s/)
    .waitFor();
  expect(await page.locator("main header").innerText()).toMatch(/executor \$0\.0*[1-9]/);
  await page.getByText("could not export spans").waitFor();
  await untraced.client.cancel(run_id);
});

test("when the model turns one run away, that run is backing off, and one in a tool call is not", async (context) => {
  const hold_until = join(folderWith(), "released");
  stack.script({
    executor: (request) =>
      descriptionIn(request).includes("refused")
        ? { status: 529, retry_after_s: 0.2 }
        : afterCalling(request, ["ledger__look", { key: "held", hold_until }]),
  });
  const calling = await stack.client.submit(goalOf(modelStep("calling")));
  await expect.poll(() => stack.ledger("held").length).toBe(1);
  const refused = await stack.client.submit(goalOf(modelStep("refused")));
  const { page } = await openConsole(context, "/");
  const rowOf = (id) => page.locator(".run-row", { hasText: id });
  await rowOf(refused).getByText("The Claude API answered 529").waitFor();
  expect(await rowOf(refused).locator(".badge").textContent()).toBe("backing off");
  expect(await rowOf(calling).locator(".badge").textContent()).toBe("running");
  await Promise.all([calling, refused].map((id) => stack.client.cancel(id)));
});
