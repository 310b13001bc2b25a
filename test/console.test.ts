import { expect, test } from "vitest";
import { flawsOf, openBrowser, PHONE } from "./support/browser.ts";
import { startGateway } from "./support/gateway.ts";
import { refundGoal, startRefunds } from "./support/refunds.ts";

const MARKUP = '<img src=x onerror="window.ran = 1"><script>window.ran = 1</script><b>bold</b>';

test("in Chromium, the messy refund goes from the form to success, through a restart of the gateway", async (context) => {
  const { page, complaints } = await openBrowser(context);
  const shop = await startRefunds();
  await shop.latest("critic").stop();
  const gateway = await startGateway(shop);
  const { goal, input } = refundGoal("messy");
  const sees = (text) => page.getByText(text).first().waitFor();
  const activity = page.getByRole("region", { name: "Activity" }).getByRole("listitem");
  const node = (id) => page.locator(".node", { has: page.getByText(id, { exact: true }) });

  await page.goto(gateway.linkTo("/"));
  await page.getByLabel("New goal").fill(`${goal} ${MARKUP}`);
  await page.getByText("Input and blueprint").click();
  await page.getByLabel("Input, as JSON").fill(JSON.stringify(input));
  await page.getByRole("button", { name: "Start run" }).click();
  await sees("No critic is running");
  await node("fetch").getByText("judging").waitFor();
  expect(await page.locator("h1").textContent()).toBe(`${goal} ${MARKUP}`);
  await activity.filter({ hasText: "6 steps" }).waitFor();
  await page.evaluate(() => Object.assign(window, { isSamePage: true }));

  await gateway.running.stop("SIGKILL");
  await sees("The gateway cannot be reached");
  await startGateway(shop, { TERCET_PORT: new URL(gateway.url).port });
  await shop.serve("critic");
  await activity.filter({ hasText: /retry.*34 days ago/ }).waitFor();
  await activity.filter({ hasText: /replan.*chargeback/ }).waitFor();
  await node("chargeback").getByText("accepted").waitFor();

  await page.getByRole("link", { name: "First plan" }).click();
  await node("sort").click();
  const failed = page
    .getByRole("article", { name: "Attempt 1" })
    .getByRole("row")
    .filter({ has: page.getByLabel("failed") });
  await expect
    .poll(() => failed.getByRole("cell").allTextContents())
    .toContainEqual(expect.stringContaining("34 days ago"));
  expect(page.url()).toMatch(/\/runs\/run-\w+\?plan=1&step=sort$/);
  expect(await flawsOf(page)).toEqual([]);

  await activity.filter({ hasText: /stopped.*"amount_usd":129.*coupon/ }).waitFor();
  await page
    .getByRole("article", { name: "Request q1" })
    .getByText("Pays $109.00 back to the customer of B-2003")
    .waitFor();

  await page.setViewportSize(PHONE);
  await page.getByRole("button", { name: "Edit", exact: true }).press("Enter");
  await page.getByLabel("amount_usd").fill("100,50");
  await page.getByRole("button", { name: "Approve as edited" }).press("Enter");
  await sees("amount_usd must be a number");
  await page.getByLabel("amount_usd").fill("100.50");
  await page.getByRole("button", { name: "Approve as edited" }).press("Enter");
  await page.locator("main header").getByText("succeeded").waitFor();
  await activity.filter({ hasText: "succeeded" }).waitFor();

  expect(shop.sent().filter(({ kind }) => kind === "refund")).toMatchObject([
    { order_id: "B-2003", amount_usd: 100.5 },
  ]);
  await page.getByLabel("Every event").check();
  const more = page.getByRole("button", { name: "Show earlier" });
  while (await more.isVisible()) await more.click();
  const run_id = new URL(page.url()).pathname.split("/")[2];
  // Nothing was lost in the restart, and nothing came twice.
  await expect.poll(() => activity.count()).toBe((await shop.events({ run_id })).length);
  await page.getByRole("link", { name: "Runs" }).click();
  await sees(MARKUP.slice(0, 10));
  expect(
    await page.evaluate(() => [
      window.isSamePage,
      window.ran,
      document.querySelectorAll("main img, main script").length,
    ]),
  ).toEqual([true, undefined, 0]);
  expect(complaints).toEqual([]);
});
