import { expect, test } from "vitest";
import { DESK, openBrowser, PHONE } from "./support/browser.ts";
import { folderWith, inRepository } from "./support/files.ts";
import { startGateway, tokensFile } from "./support/gateway.ts";
import { startJaeger } from "./support/jaeger.ts";
import { need } from "./support/programs.ts";
import { refundGoal, startRefunds } from "./support/refunds.ts";
import { callStep, goalOf } from "./support/script.ts";

test("the README's pictures, and every page in screenshots/", async (context) => {
  const jaeger = await startJaeger(need("jaeger-all-in-one", context));
  const shop = await startRefunds({ ...jaeger.env, TERCET_JAEGER_URL: jaeger.url });
  const [{ url, linkTo }, locked] = await Promise.all([
    startGateway(shop),
    startGateway(shop, { TERCET_TOKENS: tokensFile() }),
  ]);
  const start = async (goal) => shop.client.wait(await shop.client.submit(goal));
  await start({ goal: "Close the month's books", blueprint: "accounting" });
  await shop.run(refundGoal("batch"));
  // It comes first, so that its refund is not shown as a repeat of the finished run's.
  const waiting = await start(refundGoal("messy"));
  const finished = await shop.run(refundGoal("messy"));
  await start(refundGoal("clean"));
  const write = (id, path, content) => callStep(id, "workspace__write", { path, content });
  const edits = [
    write("lock", "package-lock.json", '  "a package": "1.0.0",\n'.repeat(4_000)),
    write("query", "src/orders.sql", "select id, total\nfrom orders\nwhere paid;\n"),
    { id: "release", description: "Wait for the release", wait: { signal: "released" } },
  ];
  const workspace = folderWith({ "src/orders.sql": "-- Every order\nselect id, total\nfrom orders;\n" });
  const changing = await shop.client.submit(
    { ...goalOf(...edits), goal: "List only paid orders", scope: "acme/shop" },
    { workspace },
  );
  await expect.poll(async () => (await shop.client.show(changing).catch(() => ({}))).status).toBe("sleeping");
  const retried = finished.replaced_steps.concat(finished.steps).find(({ attempts }) => attempts > 1);

  const { page } = await openBrowser(context);
  await page.goto(linkTo("/"));
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  async function shoot(address, path, options) {
    await page.goto(address);
    await page.locator("h1").waitFor();
    await expect.poll(() => page.getByText("Loading…").count()).toBe(0);
    await page.screenshot({ path: inRepository(path), animations: "disabled", ...options });
  }
  const pages = {
    runs: url,
    waiting: `${url}/runs/${waiting.run_id}`,
    attempts: `${url}/runs/${finished.run_id}?plan=${retried.revision}&step=${retried.id}`,
    changes: `${url}/runs/${changing}`,
    inbox: `${url}/inbox`,
    fleet: `${url}/fleet`,
    "sign-in": locked.url,
  };
  for (const [device, size] of Object.entries({ desk: DESK, phone: PHONE })) {
    for (const colorScheme of ["dark", "light"]) {
      await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
      for (const [name, address] of Object.entries(pages))
        await shoot(address, `screenshots/${name}-${device}-${colorScheme}.png`, { fullPage: true });
    }
  }

  await page.setViewportSize({ ...DESK, height: 1025 });
  await shoot(pages.waiting, "docs/images/run.png");
  await expect
    .poll(async () =>
      (await jaeger.get(`traces/${finished.trace_id}`))?.[0].spans.some(
        ({ references }) => references.length === 0,
      ),
    )
    .toBe(true);
  async function openTrace({ trace_id }, height) {
    await page.setViewportSize({ ...DESK, height });
    await page.goto(`${jaeger.url}/trace/${trace_id}`);
    await page.locator(".span-row").first().waitFor();
  }
  await openTrace(finished, 1_482);
  await page.screenshot({ path: inRepository("docs/images/trace.png") });
  await page.setViewportSize(PHONE);
  await page.screenshot({ path: inRepository("screenshots/trace-phone.png") });
  await openTrace(waiting, 800);
  const collapseAll = page.locator(".TimelineCollapser--btn").last();
  await collapseAll.click();
  await page.locator(".SpanBar--wrapper").last().hover();
  await page.getByRole("tooltip").waitFor({ state: "hidden" });
  await page.screenshot({ path: inRepository("docs/images/trace-waiting.png") });
});
