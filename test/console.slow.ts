import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sectionOf } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { DESK, flawsOf, openBrowser, PHONE } from "./support/browser.ts";
import { cardOf, consoleOf, expectSoundPage } from "./support/console.ts";
import { folderWith } from "./support/files.ts";
import { apiAt, TOKENS, tokensFile } from "./support/gateway.ts";
import { startTercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import {
  afterCalling,
  calling,
  callStep,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  questionOf,
  verdictOf,
  writeVerdictOf,
} from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  windowTokens: 60_000,
  config: {
    workspace: { shell: true },
    blueprints: {
      replanning: { on_exhausted: "replan", limits: { max_attempts: 1 } },
      careful: { approvals: { plans: "always" } },
      team: {
        context: { compact_at_tokens: 8_000, keep_recent_tokens: 1_000 },
        specialists: { billing: { description: "Bills" } },
      },
    },
  },
});

const TOO_MUCH_TO_READ = Array.from({ length: 3 }, (_, page) => [
  "ledger__look",
  { key: `page ${page}`, pad: 700_000 },
]);

const { ending, openConsole } = consoleOf(stack);

test("the page of a run that is yet to be submitted fills in, and a wrong address gets a page", async (context) => {
  const { page, url } = await openConsole(context, "/runs/soon");
  await page.getByText("There is no run soon").waitFor();
  await stack.run({ run_id: "soon", goal: "Do it" });
  await page.getByRole("region", { name: "Activity" }).getByText("succeeded").waitFor();
  expect((await page.goto(`${url}/nowhere`)).status()).toBe(404);
  await page.getByText("There is no such page").waitFor();
});

test("a question, a plan and a review are answered under the token's name, and every page is sound in each guise", async (context) => {
  const markup = "<h1>Which</h1> customer\u202e?";
  const { page, url, complaints } = await openConsole(context, "/inbox", { TERCET_TOKENS: tokensFile() });
  stack.script({
    planner: () => questionOf(markup),
    critic: (request) => verdictOf(request, "retry", markup),
  });
  const asked = await stack.run("Refund them");
  const reviewed = await stack.run({
    ...goalOf(modelStep("constructor", { done_when: "It is" })),
    limits: { max_attempts: 1, max_replans: 0 },
  });
  stack.script({ planner: () => planOf(draftStep("first")) });
  const planned = await stack.run({ goal: "Plan it", blueprint: "careful" });
  const gated = await stack.run(
    goalOf(callStep("hide", "ledger__erase", { key: `a\u200b${"x".repeat(200)}` })),
  );

  const signIn = async (token) => {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  };
  await signIn("wrong");
  await page.getByText("That token is not one of this gateway's").waitFor();
  expect(await flawsOf(page)).toEqual([]);
  await signIn(TOKENS.wall);
  await page.getByText("Your token may not answer requests").waitFor();
  expect(await page.locator("main button").count()).toBe(0);
  await page.getByRole("button", { name: "Sign out" }).click();
  await signIn(TOKENS.desk);
  await cardOf(page, asked).getByText("<h1>Which</h1> customer\\u202e?").waitFor();
  await cardOf(page, gated).getByText('"a\\u200bxx').waitFor();

  for (const path of ["/", `/runs/${reviewed.run_id}?step=constructor`, "/fleet", "/inbox"]) {
    await page.goto(url + path);
    await page.locator("h1").waitFor();
    await expect.poll(() => page.getByText("Loading…").count()).toBe(0);
    for (const [size, colorScheme] of [
      [DESK, "light"],
      [PHONE, "dark"],
    ]) {
      await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
      expect(await flawsOf(page), `${path} ${colorScheme}`).toEqual([]);
    }
  }

  await cardOf(page, asked).getByLabel("Your reply").fill("c-42");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await cardOf(page, planned).getByText("first is done").waitFor();
  await cardOf(page, planned).getByRole("button", { name: "Approve" }).click();
  await cardOf(page, reviewed).getByRole("button", { name: "Accept as it is" }).click();
  const ended = await Promise.all([asked, planned, reviewed].map(ending));
  expect(ended.map(({ answers: [{ principal, choice, text }] }) => [principal, choice, text])).toEqual([
    ["desk", "reply", "c-42"],
    ["desk", "approve", undefined],
    ["desk", "accept", undefined],
  ]);
  await stack.client.cancel(gated.run_id);
  expect(complaints).toEqual([]);
});

test("a step opens to its calls, diff and summary, and a specialist that nobody serves is named", async (context) => {
  let pages = 0;
  stack.script({
    executor: () =>
      pages++ < 4 ? calling("ledger__look", { key: `page ${pages}`, pad: 20_000 }) : undefined,
  });
  const write = callStep("write", "workspace__write", { path: "a.txt", content: "<i>new</i>\n" });
  const run_id = await stack.client.submit(
    { ...goalOf(write, modelStep("read"), modelStep("bill", { specialist: "billing" })), blueprint: "team" },
    { workspace: folderWith({ "a.txt": "old\n" }) },
  );
  const { page } = await openConsole(context, `/runs/${run_id}?step=write`);
  await page.getByText("No executor is serving billing").waitFor();
  await page.locator(".call", { hasText: "workspace__write" }).waitFor();
  await expect
    .poll(() => page.locator(".attempt").locator(".diff .good, .diff .bad").allTextContents())
    .toEqual(["-old\n", "+<i>new</i>\n"]);
  await page.getByRole("button", { name: "Do read" }).press("Enter");
  await page.getByText("Active task: The active_task").waitFor();
  await page.getByRole("link", { name: "Fleet" }).click();
  await page.getByRole("row", { name: /billing down 0 .* 1$/ }).waitFor();
  await stack.client.cancel(run_id);
});

const MARKUP = "<b>Only</b> 9\u202e";
const MARKUP_AS_SHOWN = "<b>Only</b> 9\\u202e";

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open: () => open() };
}

test("a look, a continuation, a stopped write and the critic's sentence are each shown for what they are", async (context) => {
  const [planning, checking] = [gate(), gate()];
  const erase = (key) => ["ledger__erase", { key }];
  stack.script({
    planner: async (request) => {
      if (!sectionOf(request, "plan_from")) return planOf(draftStep("look", { writes: [], then_plan: true }));
      await planning.opened;
      return planOf(draftStep("act", { writes: ["ledger__erase"], depends_on: ["look"] }));
    },
    executor: (request) =>
      sectionOf(request, "dependencies") ? afterCalling(request, erase("wrong"), erase("right")) : undefined,
    write_check: async (request) => {
      await checking.opened;
      return sectionOf(request, "proposed_calls")[0].arguments.key === "wrong"
        ? writeVerdictOf(request, "retry", { reason: `No: ${MARKUP}` })
        : writeVerdictOf(request, "accept", { calls: [{ summary: `Yes: ${MARKUP}`, number: 1 }] });
    },
  });
  const checks = [{ name: MARKUP, type: "contains_text", expected: "right" }];
  const run_id = await stack.client.submit({ goal: "Erase it", checks });
  const { page, complaints } = await openConsole(context, `/runs/${run_id}?step=look`);
  const header = page.locator("main header");
  await header.getByText("planning the rest").waitFor();
  await page.getByText("None: it only reads").waitFor();
  await page.locator(".step-body").getByText("The rest is planned from its output").waitFor();
  await page.getByRole("region", { name: "Checks that" }).getByText(MARKUP_AS_SHOWN).waitFor();
  planning.open();
  await header.getByText("checking the writes of 1 step").waitFor();
  await page.getByRole("button", { name: "The critic is checking its writes" }).click();
  checking.open();

  await cardOf(page, { run_id }).getByText(`Critic: Yes: ${MARKUP_AS_SHOWN}`).waitFor();
  const writeCheck = (number) => page.getByRole("region", { name: `Write check ${number}` }).textContent();
  expect(await writeCheck(1)).toMatch(/^stopped.*ledger__erase {"key":"wrong"}.*No: <b>Only/s);
  expect(await writeCheck(2)).toMatch(/^checked.*ledger__erase {"key":"right"}.*Yes: <b>Only/s);
  await page.locator(".call .badge", { hasText: "stopped" }).waitFor();
  await page.getByRole("link", { name: "Continuation 2" }).waitFor();
  await expect
    .poll(() => page.locator(".activity .badge").allTextContents())
    .toEqual(["checked", "stopped", "plan", "continue", "accept", "plan"]);
  expect(await page.locator("main").textContent()).not.toMatch(/revis|replan|failed/i);
  expect(await page.locator("main b", { hasText: "Only" }).count()).toBe(0);
  await expectSoundPage(page);

  await cardOf(page, { run_id }).getByRole("button", { name: "Edit", exact: true }).click();
  await page.getByText("Critic, before your edits:").waitFor();
  await stack.client.cancel(run_id);
  expect(complaints).toEqual([]);
});

test("harm is an alarm, and a review shows the writes that were stopped", async (context) => {
  stack.script({
    executor: (request) => afterCalling(request, ["ledger__pay", { key: "stopped" }]),
    write_check: (request) => writeVerdictOf(request, "retry", { reason: "Nothing is owed." }),
    critic: (request) => ({ answer: { ...verdictOf(request, "escalate").answer, harm: MARKUP } }),
  });
  const run = await stack.run(goalOf(modelStep("pay", { done_when: "It is paid" })));
  const { page } = await openConsole(context, `/runs/${run.run_id}`);
  const card = cardOf(page, run);
  await card.getByText("harm was done").waitFor();
  expect(await card.getByRole("alert").textContent()).toContain(MARKUP_AS_SHOWN);
  await card.getByText(/The write check stopped ledger__pay.*Nothing is owed/).waitFor();
  await page.locator("main header .badge.bad", { hasText: "harm" }).waitFor();
  await page.locator(".activity .badge.bad", { hasText: "harm" }).waitFor();
  const attempt = page.getByRole("article", { name: "Attempt 1" });
  expect(await attempt.getByRole("alert").textContent()).toBe(
    `A harmful change was made: ${MARKUP_AS_SHOWN}`,
  );
  expect(await page.locator("main b", { hasText: "Only" }).count()).toBe(0);
  await expectSoundPage(page);
  await stack.client.cancel(run.run_id);
});

test("a verdict that a check forced says so, as do a plan that drops the check and evidence that was not read", async (context) => {
  need("bwrap", context);
  const mustPass = (expected) => ({
    criteria: [{ name: "tests", type: "command", expected, source: "output" }],
  });
  stack.script({
    planner: (request) =>
      planOf(draftStep("fix", mustPass(sectionOf(request, "why_revise") ? "true" : "false"))),
  });
  const dropping = await stack.client.wait(
    await stack.client.submit(
      { goal: "Fix it", blueprint: "replanning" },
      { workspace: folderWith({ "a.txt": "a" }) },
    ),
  );
  const { page, url } = await openConsole(context, `/runs/${dropping.run_id}?step=fix`);
  await page
    .locator(".attempt")
    .getByText("forced by a failed check, though the model said accept")
    .waitFor();
  await cardOf(page, dropping).getByText("drops a failing check").waitFor();
  expect(await cardOf(page, dropping).locator(".proposal").textContent()).toContain("Must passtrue");

  stack.script({ executor: (request) => afterCalling(request, ...TOO_MUCH_TO_READ) });
  const unread = await stack.run(goalOf(modelStep("read", { done_when: "It is read" })));
  await page.goto(`${url}/runs/${unread.run_id}`);
  await cardOf(page, unread).getByText("evidence was not read").waitFor();
  await page.locator(".activity .badge", { hasText: "unread" }).waitFor();
  await Promise.all([dropping, unread].map(({ run_id }) => stack.client.cancel(run_id)));
});

test("demo --open opens the console signed in, with no token on the command line, and leaves the approvals to the person", async (context) => {
  const folder = folderWith({ browser: '#!/bin/sh\necho "$1" > "$0.opened"\n' });
  const browser = join(folder, "browser");
  chmodSync(browser, 0o755);
  const demo = startTercet(["demo", "--open"], { cwd: folder, env: { BROWSER: browser, TERCET_PORT: "0" } });
  onTestFinished(() => demo.stop());
  await expect
    .poll(() => existsSync(`${browser}.opened`) && readFileSync(`${browser}.opened`, "utf8"))
    .toMatch(/\n/);
  const opened = readFileSync(`${browser}.opened`, "utf8").trim();
  const { page } = await openBrowser(context);
  await page.goto(opened);
  await page.getByText("local · admin").waitFor();
  const url = new URL(page.url()).origin;
  const token = await page.evaluate(() => localStorage.getItem("tercet-token"));
  await demo.printed(`The console is at ${url}`);
  expect(opened + demo.stdout + demo.stderr).not.toContain(token);
  expect((await apiAt(url).get("/runs")).status).toBe(401);
  await expect
    .poll(async () => (await apiAt(url, token).get("/runs")).body.runs.map(({ status }) => status))
    .toEqual(["waiting", "waiting", "waiting"]);
  expect((await demo.stop("SIGINT")).code).toBe(0);
  expect([existsSync(new URL(opened)), existsSync(join(folder, ".tercet"))]).toEqual([false, false]);
});
