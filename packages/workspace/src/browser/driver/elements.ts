import type { Locator, Page } from "playwright-core";

const REF = /^\[?(?:ref=)?((?:f\d+)?e\d+)\]?$|\[ref=(\w+)\]/;
const ROLE_AND_NAME = /^([a-z]+)(?: "(.*)")?$/;

export interface FoundElement {
  locator: Locator;
  /** For the record, in which a bare ref would mean little. */
  description: string;
}

/** Finds an element by the words with which the page's outline shows it. */
export async function findElement(page: Page, outline: string, element: string): Promise<FoundElement> {
  const [, bareRef, refInLine] = REF.exec(element.trim()) ?? [];
  const ref = bareRef ?? refInLine;
  if (ref) {
    const line = outline.split("\n").find((text) => text.includes(`[ref=${ref}]`));
    const locator = page.locator(`aria-ref=${ref}`);
    if (!line || (await locator.count().catch(() => 0)) === 0)
      throw new Error(`The page has no ${ref} now. Read it again, and use a ref from that outline.`);
    return { locator, description: line.replace(/^\s*- |:$/g, "").replace(/ \[(active|cursor=\w+)\]/g, "") };
  }
  const [, role, name] =
    ROLE_AND_NAME.exec(element.trim().replace(/^(- )?'?|( \[[\w=]+\])*'?:?$/g, "")) ?? [];
  if (!role)
    throw new Error(
      'Name the element by its role and name, such as button "Save", or by its ref, such as e12.',
    );
  const named = name === undefined ? "" : `[name=${JSON.stringify(name.replace(/\\(["\\])/g, "$1"))}s]`;
  const selector = `internal:role=${role}${named}`;
  // The outline shows what is inside frames too.
  for (const frame of page.frames()) {
    const count = await frame.locator(selector).count();
    if (count > 1) throw new Error(`${count} elements fit ${element}. Use the ref of one.`);
    if (count === 1) return { locator: frame.locator(selector), description: element };
  }
  // It may yet appear, and an action waits for that.
  return { locator: page.locator(selector), description: element };
}
