import { useEffect, useRef } from "preact/hooks";

/** Lets work that outlasts a component know whether the component is still on the page. */
export function useIsShown(): { readonly current: boolean } {
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );
  return isShown;
}
