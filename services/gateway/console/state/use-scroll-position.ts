import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { scrollToRestore } from "../router.tsx";

const OWN_SCROLLING_EVENTS = ["wheel", "touchstart", "keydown", "pointerdown"];

/** A new page opens at its top, and Back returns to where the page was left. */
export function useScrollPosition(address: URL, main: RefObject<HTMLElement | null>): void {
  const page = `${address.pathname} ${address.searchParams.get("cursor")}`;
  const shownPage = useRef(page);
  useLayoutEffect(() => {
    const isNewPage = shownPage.current !== page;
    shownPage.current = page;
    // The keyboard focus moves to the top of the new page, as it would after a full page load.
    if (isNewPage) main.current?.focus({ preventScroll: true });
    const top = scrollToRestore();
    if (top !== undefined) return scrollOnceLoaded(top);
    if (isNewPage) scrollTo(0, 0);
    return undefined;
  }, [address.href, history.state]);
}

/** Scrolls each time that the page grows, until it is long enough or the person scrolls. Returns a function that stops it. */
function scrollOnceLoaded(top: number): () => void {
  const listening = new AbortController();
  const observer = new ResizeObserver(() => {
    scrollTo(0, top);
    if (Math.abs(scrollY - top) < 1) stop();
  });
  function stop() {
    observer.disconnect();
    listening.abort();
  }
  observer.observe(document.body);
  for (const event of OWN_SCROLLING_EVENTS)
    addEventListener(event, stop, { signal: listening.signal, passive: true });
  return stop;
}
