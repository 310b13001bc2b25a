import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import { need } from "./programs.ts";

export const PHONE = { width: 375, height: 740 };
export const DESK = { width: 1280, height: 860 };

/** A real Chromium that can reach nothing but loopback. `complaints` is whatever no page should cause. */
export async function openBrowser(context, options = {}) {
  const browser = await chromium.launch({
    executablePath: need("chromium", context),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
  });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext({ viewport: DESK, locale: "en-US", ...options })).newPage();
  page.context().setDefaultTimeout(60_000);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security|Trusted/.test(message.text()) && complaints.push(message.text()),
  );
  page.on(
    "request",
    (request) => new URL(request.url()).hostname !== "127.0.0.1" && complaints.push(request.url()),
  );
  return { page, complaints };
}

/** What axe finds against WCAG 2.1 AA, and whether the page is wider than its window. */
export async function flawsOf(page) {
  if (await page.evaluate(() => !window.axe))
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({
      runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
      preload: false,
    });
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    return document.documentElement.scrollWidth > innerWidth ? [...found, "scrolls sideways"] : found;
  });
}
