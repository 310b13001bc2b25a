import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { afterEach, expect, test } from "vitest";
import { flawsOf, PHONE } from "./support/browser.ts";
import { buttonIn, cardOf, consoleOf, erasing, expectSoundPage, pressAndAnswer } from "./support/console.ts";
import { TOKENS, tokensFile } from "./support/gateway.ts";
import {
  afterCalling,
  calling,
  callStep,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  verdictOf,
  writeVerdictOf,
} from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  config: { blueprints: { strict: { on_exhausted: "fail" }, replanning: { on_exhausted: "replan" } } },
});
const { ending, openConsole, withoutOrchestrator } = consoleOf(stack);

afterEach(async () => {
  for (const { run_id, ended_at } of await stack.client.summaries())
    if (!ended_at) await stack.client.cancel(run_id).catch(() => {});
});

const keysPaid = (prefix) => stack.ledger().flatMap(({ key }) => (key.startsWith(prefix) ? [key] : []));
const requestOf = (run, stepId) => run.requests.find(({ step_id }) => step_id === stepId).id;

async function editKey(card, key) {
  await buttonIn(card, "Edit").click();
  await card.getByLabel("key").fill(key);
}

/** The page's answers reach the gateway only once the returned function has been called. */
async function holdAnswers(page) {
  let release = () => {};
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/answer", (route) => released.then(() => route.continue()));
  return release;
}

test("many calls are approved at once, less one that is being edited and one that came later", async (context) => {
  const run = await stack.run(goalOf(erasing("one"), erasing("two"), erasing("three")));
  const idOf = (key) => run.requests.find(({ step_id }) => step_id === key).id;
  const { page } = await openConsole(context, "/inbox");
  await page.getByLabel("All 3 calls").check();
  const edited = cardOf(page, run, idOf("two"));
  await edited.getByRole("button", { name: "Edit", exact: true }).click();
  const later = await stack.run(goalOf(erasing("later")));
  await cardOf(page, later).waitFor();
  await page.getByRole("button", { name: "Approve 2" }).click();
  await page.getByText("You chose approve").nth(1).waitFor();

  await edited.getByRole("button", { name: "Edit as JSON" }).click();
  await edited.getByLabel("Arguments, as JSON").fill('{ "key": "a", "key": "b" }');
  await edited.getByRole("button", { name: "Approve as edited" }).click();
  await edited.getByText('"key" stands twice').waitFor();
  await edited.getByLabel("Arguments, as JSON").fill('{ "key": 2 }');
  await edited.getByRole("link", { name: "two" }).click();
  await page.getByRole("heading", { name: "Plan" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
  await edited.getByRole("button", { name: "Approve as edited" }).click();
  await edited.getByText("do not fit ledger__erase").waitFor();
  await edited.getByLabel("Arguments, as JSON").fill('{ "key": "second" }');
  await edited.getByRole("button", { name: "Approve as edited" }).click();
  await ending(run);
  expect(
    stack
      .ledger()
      .map(({ key }) => key)
      .sort(),
  ).toEqual(["one", "second", "three"]);

  await cardOf(page, later).getByRole("link", { name: "later" }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Cancel run" }).click();
  expect((await ending(later)).status).toBe("cancelled");
});

test("no Approve moves when a request closes or arrives, the keyboard keeps its place, and a note goes with its tick", async (context) => {
  const run = await stack.run(goalOf(erasing("a"), erasing("b"), erasing("c"), erasing("d")));
  const { page } = await openConsole(context, "/inbox");
  await page.setViewportSize(PHONE);
  const [first, second, third, fourth] = ["q1", "q2", "q3", "q4"].map((id) => cardOf(page, run, id));
  const place = () =>
    fourth
      .getByRole("button", { name: "Approve" })
      .evaluate((button) => button.getBoundingClientRect().top + scrollY);
  const before = await place();

  await stack.client.answer(run.run_id, "approve", { request: "q1" });
  await first.getByText("tester chose approve").waitFor();
  await second.getByRole("button", { name: "Approve" }).press("Enter");
  await second.getByText("You chose approve").waitFor();
  expect(await second.evaluate((card) => card === document.activeElement)).toBe(true);
  const later = await stack.run(goalOf(erasing("e")));
  await cardOf(page, later).waitFor();
  expect(await place()).toBe(before);
  // No card's button lies over the bar, wherever the page is scrolled.
  for (let top = 0; top < 300; top += 20) {
    const isOnTop = await page.getByRole("button", { name: "Approve 0" }).evaluate((button, top) => {
      scrollTo(0, top);
      const { x, y, height } = button.getBoundingClientRect();
      return document.elementFromPoint(x + 20, y + height / 2) === button;
    }, top);
    expect(isOnTop).toBe(true);
  }
  expect(await flawsOf(page)).toEqual([]);

  await third.getByRole("button", { name: "Note" }).press("Enter");
  await third.locator("textarea:focus").fill("Checked by phone");
  await third.getByRole("checkbox").check();
  await page.getByRole("button", { name: "Approve 1" }).click();
  await third.getByText("You chose approve").waitFor();
  expect((await stack.client.show(run.run_id)).answers.at(-1)).toMatchObject({
    request_id: "q3",
    text: "Checked by phone",
  });
  await Promise.all([run, later].map(({ run_id }) => stack.client.cancel(run_id)));
});

test("a card shows the critic's sentence, the goal's input, the evidence, and what each choice does", async (context) => {
  stack.script({
    executor: (request) =>
      afterCalling(request, ["ledger__look", { key: "payment" }], ["ledger__erase", { key: "shown" }]),
    write_check: (request) =>
      writeVerdictOf(request, "accept", { calls: [{ number: 1, summary: "Pays c-42 back." }] }),
  });
  const steps = [callStep("find", "ledger__look", { key: "order" }), modelStep("refund")];
  const run = await stack.run({
    ...goalOf(...steps),
    input: { message: "Please help. ".repeat(50), customer: "c-42" },
  });
  const { page, url } = await openConsole(context, "/inbox");
  await cardOf(page, run).waitFor();
  for (const path of ["/inbox", `/runs/${run.run_id}`]) {
    await page.goto(url + path);
    await cardOf(page, run).waitFor();
    // This is only the text that is on show, and none that is folded away.
    expect(await cardOf(page, run).innerText()).toMatch(
      /Pays c-42 back.*"customer":"c-42"}.*Step find gave: .*order.*ledger__look {"key":"payment"} returned: look payment done.*Approve: Makes the call.*Deny: Makes no call/s,
    );
  }
  await expectSoundPage(page);
});

test("of two people who answer the last request, the loser reads who chose what", async (context) => {
  const run = await stack.run(goalOf(erasing("contested")));
  const { page } = await openConsole(context, "/inbox");
  const [card, release] = [cardOf(page, run), await holdAnswers(page)];
  await buttonIn(card, "Deny").click();
  await stack.client.answer(run.run_id, "approve", { arguments: { key: "contested-2" }, text: "By phone" });
  await page.getByText("Nothing waits for a person").waitFor();
  release();
  await card
    .getByText(/tester chose approve at .*contested-2.*By phone.*Your deny was not applied/)
    .waitFor();
  await expectSoundPage(page);
});

test("a card that closes says how, and the next card's Approve is not where its own was", async (context) => {
  const first = await stack.run(goalOf(erasing("first")));
  const { page } = await openConsole(context, "/inbox");
  const finger = await buttonIn(cardOf(page, first), "Approve").boundingBox();
  await stack.client.cancel(first.run_id);
  await cardOf(page, first)
    .getByText(/Withdrawn at .*The run was stopped/)
    .waitFor();
  const second = await stack.run(goalOf(erasing("second")));
  await cardOf(page, second).waitFor();
  expect((await buttonIn(cardOf(page, second), "Approve").boundingBox()).y).toBeGreaterThan(
    finger.y + finger.height,
  );

  // Clearing moves the second card up to that very place, where it takes no press for a moment.
  await buttonIn(cardOf(page, second), "Approve").click({ trial: true });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 5_000);
  await page.getByRole("button", { name: "Clear 1 closed request" }).click();
  await cardOf(page, first).waitFor({ state: "detached" });
  expect(await buttonIn(cardOf(page, second), "Approve").boundingBox()).toEqual(finger);
  await page.mouse.click(finger.x + 10, finger.y + 10);
  expect(await cardOf(page, second).getByRole("status").textContent()).toBe("");
  await page.clock.resume();
  await buttonIn(cardOf(page, second), "Approve").click();
  await cardOf(page, second).getByText("You chose approve").waitFor();
});

test("an answer that is refused after the orchestrator was down is corrected, and can be given again", async (context) => {
  const run = await stack.run(goalOf(erasing("late"), erasing("late-other")));
  const { page } = await openConsole(context, "/inbox");
  const [card, other] = ["late", "late-other"].map((id) => cardOf(page, run, requestOf(run, id)));
  await withoutOrchestrator(async () => {
    await buttonIn(card, "Edit").click();
    await buttonIn(card, "Edit as JSON").click();
    await card.getByLabel("Arguments, as JSON").fill('{ "key": 7 }');
    await buttonIn(card, "Approve as edited").click();
    await buttonIn(other, "Approve").click();
    for (const one of [card, other])
      await one.getByText("Your approve is stored, and waits for an orchestrator").waitFor();
    await page.getByRole("link", { name: "Fleet" }).click();
  });
  await page.getByRole("link", { name: "Inbox" }).click();
  await card.getByText("do not fit ledger__erase").waitFor();
  await card.getByLabel("Arguments, as JSON").fill('{ "key": "late-mended" }');
  await buttonIn(card, "Approve as edited").click();
  await card.getByText("You chose approve").waitFor();
  await ending(run);
  expect(keysPaid("late").sort()).toEqual(["late-mended", "late-other"]);
});

test("nothing that one person typed is left for the next, in any tab", async (context) => {
  const run = await stack.run(goalOf(erasing("handover"), erasing("handover-2")));
  const { page, url } = await openConsole(context, `/#token=${TOKENS.desk}`, { TERCET_TOKENS: tokensFile() });
  await page.getByLabel("New goal").fill("A private draft");
  await page.getByRole("link", { name: "Inbox" }).click();
  const [otherTab, absentTab] = [await page.context().newPage(), await page.context().newPage()];
  await otherTab.goto(`${url}/inbox`);
  for (const tab of [page, otherTab]) {
    await tab.bringToFront();
    await editKey(cardOf(tab, run), "handover-edited");
    await buttonIn(cardOf(tab, run), "Note").click();
    await cardOf(tab, run).getByLabel("Note for the run").fill("A private note");
    await cardOf(tab, run, "q2").getByRole("checkbox").check();
  }
  await absentTab.goto(url);
  await absentTab.getByLabel("New goal").fill("Another private draft");
  await absentTab.goto("about:blank");

  await buttonIn(page, "Sign out").click();
  await otherTab.getByLabel("Token").waitFor();
  await page.getByLabel("Token").fill(TOKENS.night);
  await page.keyboard.press("Enter");
  await absentTab.goBack();
  for (const tab of [page, otherTab]) {
    await tab.getByText("night · answer").waitFor();
    await buttonIn(tab, "Approve 0").waitFor();
    expect(await tab.locator("main textarea, main input[type=text]").count()).toBe(0);
  }
  await buttonIn(cardOf(otherTab, run), "Approve").click();
  await cardOf(otherTab, run).getByText("You chose approve").waitFor();
  const [{ principal, text, arguments: edited }] = (await stack.client.show(run.run_id)).answers;
  expect([principal, text, edited]).toEqual(["night", undefined, undefined]);
  await page.getByRole("link", { name: "Runs" }).click();
  for (const tab of [page, absentTab]) expect(await tab.getByLabel("New goal").inputValue()).toBe("");
});

test("the cards of a bulk approval are locked while it is sent, and the rest of it can be stopped", async (context) => {
  const run = await stack.run(goalOf(...["bulk-a", "bulk-b", "bulk-c"].map(erasing)));
  const { page } = await openConsole(context, "/inbox");
  const release = await holdAnswers(page);
  await page.getByLabel("All 3 calls").check();
  await buttonIn(page, "Approve 3").click();
  const last = cardOf(page, run, "q3");
  await last.getByText("Sending your approve").waitFor();
  expect([await last.getByRole("checkbox").isDisabled(), await last.getByRole("button").count()]).toEqual([
    true,
    0,
  ]);

  await buttonIn(page, "Stop: 2 to go").click();
  await last.getByRole("checkbox").uncheck();
  release();
  await cardOf(page, run).getByText("You chose approve").waitFor();
  await buttonIn(page, "Approve 1").click();
  await cardOf(page, run, "q2").getByText("You chose approve").waitFor();
  expect((await stack.client.show(run.run_id)).answers.map(({ request_id }) => request_id)).toEqual([
    "q1",
    "q2",
  ]);
});

test("a bulk approval that was stopped takes no part in a later denial, and one that fails says so on any page", async (context) => {
  const run = await stack.run(goalOf(...["turn-a", "turn-b", "turn-c", "turn-d"].map(erasing)));
  const { page } = await openConsole(context, "/inbox");
  const held = [];
  await page.route("**/answer", (route) => void held.push(route));
  await page.getByLabel("All 4 calls").check();
  await buttonIn(page, "Approve 4").click();
  await buttonIn(page, "Stop: 3 to go").click();
  await page.getByRole("link", { name: "Get it done" }).click();
  await page.getByText("Waiting for you").waitFor();
  await buttonIn(page, "Deny 3").click();
  await expect.poll(() => held.length).toBe(2);
  await held[0].continue();
  await cardOf(page, run).getByText("You chose approve").waitFor();
  await held[1].continue();
  await expect.poll(() => held.length).toBe(3);
  expect(held.map((route) => route.request().postDataJSON().choice)).toEqual(["approve", "deny", "deny"]);

  await page.getByRole("link", { name: "Fleet" }).click();
  await page.getByRole("heading", { name: "Dead letters" }).waitFor();
  await held[2].abort();
  await page.getByRole("alert").getByText("Your deny was not confirmed for 2 requests").waitFor();
});

test("a card that is moved by the closing of another takes no click for a moment", async (context) => {
  const run = await stack.run(goalOf(erasing("upper"), erasing("lower")));
  const { page } = await openConsole(context, "/inbox");
  await page.setViewportSize(PHONE);
  await buttonIn(cardOf(page, run), "Edit").click();
  await buttonIn(page, "Edit as JSON").click();
  await page.getByLabel("Arguments, as JSON").fill('{ "key": 7 }');
  await buttonIn(page, "Approve as edited").click();
  await page.getByText("do not fit").waitFor();
  const approve = buttonIn(cardOf(page, run, "q2"), "Approve");
  await approve.click({ trial: true });
  await approve.evaluate((button) =>
    new MutationObserver(() => Object.assign(window, { wasDisabled: true })).observe(button, {
      attributeFilter: ["aria-disabled"],
    }),
  );
  await stack.client.answer(run.run_id, "approve", { request: "q1" });
  await page.getByText("tester chose approve").waitFor();
  expect(await page.evaluate(() => window.wasDisabled)).toBe(true);
});

test("denying items of a batch leaves the other cards open, with an edit in progress", async (context) => {
  const each = callStep("each", "ledger__erase", { key: { $from: "/item" } }, { for_each: "/input" });
  const input = ["item-1", "item-2", "item-3", "item-4", "item-5"];
  const run = await stack.run({ ...goalOf(each), input, blueprint: "replanning" });
  const { page } = await openConsole(context, `/runs/${run.run_id}`);
  const cards = input.map((_, index) => cardOf(page, run, requestOf(run, `each-${index + 1}`)));
  await editKey(cards[4], "item-edited");
  for (const card of cards.slice(0, 3)) await buttonIn(card, "Deny").click();
  await expect
    .poll(
      async () =>
        (await stack.client.show(run.run_id)).steps.filter(({ status }) => status === "escalated").length,
    )
    .toBe(3);
  await buttonIn(cards[4], "Approve as edited").click();
  await expect.poll(() => keysPaid("item")).toEqual(["item-edited"]);
  expect((await stack.client.show(run.run_id)).requests.map(({ step_id }) => step_id)).toEqual(["each-4"]);
});

test("an edit follows its call to the request that a revised plan raises again", async (context) => {
  stack.script({
    planner: (request) =>
      sectionOf(request, "why_revise")
        ? planOf(draftStep("again"))
        : planOf(draftStep("kept"), draftStep("denied", { depends_on: [] })),
    executor: (request) =>
      afterCalling(request, [
        "ledger__erase",
        { key: sectionOf(request, "step").description.includes("denied") ? "no" : "moved" },
      ]),
    critic: (request) =>
      verdictOf(request, sectionOf(request, "step").description.includes("denied") ? "escalate" : "accept"),
  });
  const run = await stack.run("Erase both");
  const { page } = await openConsole(context, "/inbox");
  await editKey(cardOf(page, run, requestOf(run, "kept")), "moved-edited");
  await buttonIn(cardOf(page, run, requestOf(run, "denied")), "Deny").click();
  await cardOf(page, run, requestOf(run, "kept")).getByText("The plan is being revised").waitFor();
  await buttonIn(cardOf(page, run, "q3"), "Approve as edited").click();
  await expect.poll(() => keysPaid("moved")).toEqual(["moved-edited"]);
});

test.for([
  ["a call step", () => erasing("refused")],
  ["a model's step", () => modelStep("refused")],
])("after the tool has refused an edit, the next card of %s says so", async ([_name, step], context) => {
  stack.script({
    executor: (request) =>
      exchangesOf(request).length < 2 ? calling("ledger__erase", { key: "refused" }) : undefined,
  });
  const run = await stack.run(goalOf(step()));
  const { page } = await openConsole(context, "/inbox");
  await buttonIn(cardOf(page, run), "Edit").click();
  await buttonIn(page, "Edit as JSON").click();
  await page.getByLabel("Arguments, as JSON").fill('{ "key": "too much", "fail": true }');
  await buttonIn(page, "Approve as edited").click();
  const next = cardOf(page, run, "q2");
  await next.getByText("an edit of it failed").waitFor();
  await next
    .getByText(/approved this earlier as .*"too much".*that call failed: too much was declined/)
    .waitFor();
  expect(await next.getByRole("checkbox").count()).toBe(0);
});

test("a choice that ends the run asks first", async (context) => {
  const strict = await stack.run({ ...goalOf(erasing("strict")), blueprint: "strict" });
  const reviewed = await stack.answer(await stack.run(goalOf(erasing("reviewed"))), "deny");
  const { page } = await openConsole(context, "/inbox");
  for (const [run, id, name] of [
    [strict, "q1", "Deny"],
    [reviewed, "q2", "Fail the run"],
  ]) {
    const button = buttonIn(cardOf(page, run, id), name);
    expect(await pressAndAnswer(button, "dismiss")).toMatch(/nds the run as failed/);
    expect(await cardOf(page, run, id).getByRole("status").textContent()).toBe("");
    await pressAndAnswer(button, "accept");
    expect((await ending(run)).status).toBe("failed");
  }
});

test("ticks and the scroll position survive Back, and an outage is told once and can be dismissed", async (context) => {
  const run = await stack.run(goalOf(...Array.from({ length: 12 }, (_, index) => erasing(`long-${index}`))));
  const { page, gateway } = await openConsole(context, "/inbox");
  const card = cardOf(page, run, "q10");
  await card.getByRole("checkbox").check();
  await card.getByRole("link").scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  expect(top).toBeGreaterThan(500);
  await card.getByRole("link").click();
  await page.getByRole("article", { name: "Attempt 1" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(top);
  expect(await card.getByRole("checkbox").isChecked()).toBe(true);

  await page.getByLabel("All 12 calls").check();
  await gateway.running.stop("SIGKILL");
  await buttonIn(page, "Approve 12").click();
  const failure = page.getByRole("alert");
  await expect
    .poll(() => failure.allTextContents())
    .toEqual(["Your approve was not confirmed for 12 requests. The gateway cannot be reached.✕"]);
  await buttonIn(failure, "Dismiss").click();
  await page.getByRole("link", { name: "Fleet" }).click();
  await page.getByRole("heading", { name: "Dead letters" }).waitFor();
  await page.getByText("The gateway cannot be reached").waitFor();
  await buttonIn(page, "Dismiss").click();
  await page.waitForEvent("requestfailed");
  expect(await page.getByText("cannot be reached").count()).toBe(0);
});
