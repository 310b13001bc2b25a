import { useEffect, useRef } from "preact/hooks";

/** Reloads a resource whenever this value has changed, but not at first, when the resource loads by itself. */
export function useReloadOnChange({ reload }: { reload(): void }, value: string | number): void {
  const valueWhenRead = useRef(value);
  useEffect(() => {
    if (valueWhenRead.current !== value) reload();
    valueWhenRead.current = value;
  }, [value, reload]);
}
