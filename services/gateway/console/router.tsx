import type { AnchorHTMLAttributes } from "preact";
import { randomHex } from "./api/sign-in.ts";
import { Changes, useRedrawOn } from "./state/changes.ts";

// The browser would restore a position at once, when the page is still empty. So the console does that itself.
history.scrollRestoration = "manual";

const changes = new Changes();
const scrollByEntry = new Map<unknown, number>();
let entry: unknown = history.state;
let positionToRestore: number | undefined;

function arrive({ isRestored }: { isRestored: boolean }): void {
  scrollByEntry.set(entry, scrollY);
  const hasMoved = entry !== history.state;
  entry = history.state;
  positionToRestore = isRestored && hasMoved ? scrollByEntry.get(entry) : undefined;
  changes.notify();
}

addEventListener("popstate", () => arrive({ isRestored: true }));

export function navigate(address: string, { replace = false } = {}): void {
  if (replace) history.replaceState(history.state, "", address);
  else history.pushState(randomHex(8), "", address);
  arrive({ isRestored: false });
}

/** How far the page was scrolled when it was left, if Back or Forward has led here. */
export const scrollToRestore = () => positionToRestore;

export function useAddress(): URL {
  useRedrawOn(changes);
  return new URL(location.href);
}

export type Query = Record<string, string | number | null | undefined>;

export function withQuery(path: string, query: Query): string {
  const parameters = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return parameters.length > 0 ? `${path}?${new URLSearchParams(parameters)}` : path;
}

/** A click that asks for a new tab is left to the browser. */
export const navigateOnClick = (address: string) => (event: MouseEvent) => {
  if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(address);
};

type LinkProps = { href: string } & Pick<AnchorHTMLAttributes, "children" | "class" | "aria-current">;

export function Link({ href, children, ...rest }: LinkProps) {
  return (
    <a href={href} onClick={navigateOnClick(href)} {...rest}>
      {children}
    </a>
  );
}
