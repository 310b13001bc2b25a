import type { Page } from "playwright-core";
import type { ArgumentsOf } from "../protocol.ts";
import { findElement } from "./elements.ts";

// What a person does with mouse and keyboard. Each resolves to a sentence for the record.

const PAST_TENSE = { once: "Clicked", double: "Double-clicked", right: "Right-clicked", hover: "Pointed at" };

/** Longer text is put in at once, as if it were pasted. */
const LONGEST_TYPED_TEXT = 200;
/** The keys that set these depend on the browser's own widget, so their value is set directly. */
const WIDGET_TYPES = ["date", "datetime-local", "month", "week", "time", "range", "color"];

export async function click(
  page: Page,
  outline: string,
  { element, how, at: position, drag_to }: ArgumentsOf<"click">,
) {
  const { locator, description } = await findElement(page, outline, element);
  if (drag_to) {
    const target = await findElement(page, outline, drag_to);
    await locator.dragTo(target.locator, { sourcePosition: position, steps: 5 });
    return `Dragged ${description} to ${target.description}.`;
  }
  const button = how === "right" ? how : "left";
  // A page that the click opens has a longer time limit of its own.
  if (how === "hover") await locator.hover({ position });
  else await locator.click({ position, button, clickCount: how === "double" ? 2 : 1, noWaitAfter: true });
  return `${PAST_TENSE[how ?? "once"]} ${description}.`;
}

export async function type(page: Page, outline: string, { element, text, submit }: ArgumentsOf<"type">) {
  const { locator, description } = await findElement(page, outline, element);
  const isWidget = WIDGET_TYPES.includes((await locator.getAttribute("type")) ?? "");
  if ((await locator.locator("xpath=self::select").count()) > 0) await locator.selectOption(text);
  else if (isWidget || text.length > LONGEST_TYPED_TEXT || /[\n\t]/.test(text)) await locator.fill(text);
  else {
    // Many pages listen for keys, and setting a value presses none.
    await locator.fill("");
    await (text ? page.keyboard.type(text) : page.keyboard.up("Backspace"));
  }
  if (submit) await page.keyboard.press("Enter");
  return `Put ${JSON.stringify(text)} in ${description}${submit ? ", and pressed Enter" : ""}.`;
}

export async function press(page: Page, { keys }: ArgumentsOf<"press">) {
  for (const key of keys) await page.keyboard.press(key);
  return `Pressed ${keys.join(", ")}.`;
}
