import type { Locator, Page } from "playwright-core";

const REF = /^\[?(?:ref=)?((?:f\d+)?e\d+)\]?$|\[ref=(\w+)\]/;
const ROLE_AND_NAME = /^([a-z]+)(?: "(.*)")?$/;

export interface FoundElement {
  locator: Locator;
  /** For the record, in which a bare ref would mean little. */
  description: string;
}

/** Finds an element by the words with which the page's outline shows it. */
export function findElement(page: Page, outline: string, element: string): FoundElement {
  const [, bareRef, refInLine] = REF.exec(element.trim()) ?? [];
  const ref = bareRef ?? refInLine;
  if (ref) {
    const line = outline.split("\n").find((text) => text.includes(`[ref=${ref}]`));
    if (!line) throw new Error(`The page has no ${ref}. Use a ref from the latest outline.`);
    const description = line.replace(/^\s*- |:$/g, "").replace(/ \[(active|cursor=\w+)\]/g, "");
    return { locator: page.locator(`aria-ref=${ref}`), description };
  }
  const [, role, name] = ROLE_AND_NAME.exec(element.trim()) ?? [];
  if (!role)
    throw new Error(
      'Name the element by its role and name, such as button "Save", or by its ref, such as e12.',
    );
  const named = name === undefined ? "" : `[name=${JSON.stringify(name.replace(/\\(["\\])/g, "$1"))}s]`;
  return { locator: page.locator(`internal:role=${role}${named}`), description: element };
}

/** An outline without what changes when an element only gets the focus, or is drawn again. */
export const contentOf = (outline: string) => outline.replace(/ \[(active|ref=\w+)\]/g, "");
