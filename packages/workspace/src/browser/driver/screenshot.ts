import type { Page } from "playwright-core";
import type { ArgumentsOf, BrowserReply } from "../protocol.ts";
import { measurePage, readOutline } from "./outline.ts";

/** The model's API refuses a larger image in a request that has many. */
const LONGEST_SIDE = 2_000;

export async function takeScreenshot(
  page: Page,
  { full_page, from_y }: ArgumentsOf<"screenshot">,
): Promise<BrowserReply> {
  const readText = async () => `${await readOutline(page)}\n${await page.locator(":root").textContent()}`;
  const textBefore = await readText();
  const { width, height } = await measurePage(page);
  const [fullPage, top] = [full_page === true || from_y !== undefined, from_y ?? 0];
  if (top >= height) throw new Error(`The page is only ${height} px high.`);
  // A sticky element would otherwise be drawn in the middle of the page.
  if (fullPage) await page.evaluate("scrollTo({ top: 0, left: 0, behavior: 'instant' })");
  const clip = { x: 0, y: top, width: LONGEST_SIDE, height: LONGEST_SIDE };
  const jpeg = await page.screenshot({ type: "jpeg", quality: 80, fullPage, clip, animations: "disabled" });
  const window = page.viewportSize();
  const part = fullPage
    ? `from ${top} to ${Math.min(top + LONGEST_SIDE, height)} px down`
    : `as the window shows it, ${await page.evaluate("Math.round(scrollY)")} px down`;
  return {
    ok: true,
    text: `Took a screenshot of ${page.url()} ${part}. The window is ${window?.width} by ${window?.height}, and the page ${width} by ${height}.`,
    screenshot: { jpeg: jpeg.toString("base64"), page_text: `${textBefore}\n${await readText()}` },
  };
}
