import type { AnchorHTMLAttributes } from "preact";
import { useEffect, useState } from "preact/hooks";

export function navigate(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function useAddress(): URL {
  const [href, setHref] = useState(location.href);
  useEffect(() => {
    const update = () => setHref(location.href);
    addEventListener("popstate", update);
    return () => removeEventListener("popstate", update);
  }, []);
  return new URL(href);
}

type Query = Record<string, string | number | null | undefined>;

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
