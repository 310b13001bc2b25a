import type { Page } from "playwright-core";

// A page's outline is its accessibility tree as text, with one element on each line.

const MAX_LENGTH = 200_000;
/** A shorter outline is given whole, because that is easier to read than its changes. */
const LENGTH_WORTH_SHORTENING = 1_500;

const REF = / \[ref=\w+\]/g;

const SIZE_SCRIPT =
  "({ width: document.documentElement.scrollWidth, height: document.documentElement.scrollHeight, window: innerWidth })";

export const measurePage = (page: Page) =>
  page.evaluate<Record<"width" | "height" | "window", number>>(SIZE_SCRIPT);

export async function readOutline(page: Page): Promise<string> {
  const tree = await page.ariaSnapshot({ mode: "ai" });
  const { width, window } = await measurePage(page);
  const overflow =
    width > window ? `, which scrolls sideways: it is ${width} px wide, in a window of ${window}` : "";
  const shown =
    tree.length > MAX_LENGTH ? tree.slice(0, MAX_LENGTH).replace(/.*$/, "[The rest is left out.]") : tree;
  return `Page: ${page.url()} ${JSON.stringify(await page.title())}${overflow}\n${shown}`;
}

const withoutFocus = (outline: string) => outline.replaceAll(" [active]", "");

/** Whether they differ only as when an element gets the focus, or is drawn again. */
export function hasSameContent(before: string, after: string): boolean {
  const contentOf = (outline: string) => withoutFocus(outline).replace(REF, "");
  return contentOf(before) === contentOf(after);
}

/** The later outline, or only its changes if those are much shorter. It is empty if nothing but the focus has moved. */
export function describeChanges(before: string, after: string): string {
  if (withoutFocus(before) === withoutFocus(after)) return "";
  const [old, current] = [linesOf(before), linesOf(after)];
  if (after.length < LENGTH_WORTH_SHORTENING || old[0]?.text !== current[0]?.text) return after;
  const [oldKeys, currentKeys] = [new Set(old.map(keyOf)), new Set(current.map(keyOf))];
  const orderOf = (lines: Line[]) =>
    lines.map(keyOf).filter((key) => oldKeys.has(key) && currentKeys.has(key));
  // Elements that have only moved, as in a sorted list, would not show among the changes.
  if (orderOf(old).join() !== orderOf(current).join()) return after;
  const currentRefs = new Set(after.match(REF));
  const isStillThere = ({ text }: Line) => text.match(REF)?.some((ref) => currentRefs.has(ref)) ?? false;
  const changes = [
    "Only the changes follow, with the elements around them. All else is as before.",
    ...listWithAncestors("Gone:", old, (line) => !currentKeys.has(line.key) && !isStillThere(line)),
    ...listWithAncestors("New or changed:", current, (line) => !oldKeys.has(line.key)),
  ].join("\n");
  return changes.length < after.length * 0.75 ? changes : after;
}

interface Line {
  text: string;
  depth: number;
  /** Tells it from an equal line in another element. */
  key: string;
  parent?: Line;
}

const keyOf = ({ key }: Line) => key;

function linesOf(outline: string): Line[] {
  const lines: Line[] = [];
  for (const text of withoutFocus(outline).split("\n")) {
    const depth = text.search(/\S|$/);
    let parent = lines.at(-1);
    while (parent && parent.depth >= depth) parent = parent.parent;
    lines.push({ text, depth, parent, key: text.includes("[ref=") ? text : `${parent?.key}\n${text}` });
  }
  return lines;
}

/** A changed line is marked with a star. The line before it, often its label, and the two elements around it say where it is. */
function listWithAncestors(title: string, lines: Line[], isChanged: (line: Line) => boolean): string[] {
  const shown = new Set(
    lines.flatMap((line, index) => {
      const previous = lines[index - 1];
      const label = previous?.depth === line.depth ? previous : undefined;
      return isChanged(line) ? [line, label, line.parent, line.parent?.parent] : [];
    }),
  );
  const texts = lines
    .filter((line) => shown.has(line))
    .map((line) => `${isChanged(line) ? "*" : " "} ${line.text}`);
  return texts.length > 0 ? [title, ...texts] : [];
}
