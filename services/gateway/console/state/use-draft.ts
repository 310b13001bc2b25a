import { useState } from "preact/hooks";

/**
 * State that outlasts a visit to another page and a reload, in this tab and until its person signs out. `undefined` puts
 * the initial value back.
 */
export function useDraft<T>(name: string, initial: T): [T, (value: T | undefined) => void] {
  const key = `tercet-draft ${name}`;
  const [draft, setDraft] = useState<T | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
  );
  function update(value: T | undefined) {
    setDraft(() => value);
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  }
  return [draft ?? initial, update];
}
