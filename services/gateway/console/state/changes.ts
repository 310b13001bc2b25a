import { useLayoutEffect, useState } from "preact/hooks";

/** Tells components that some state which is kept outside them has changed. */
export class Changes {
  readonly #listeners = new Set<() => void>();

  notify(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Returns a function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useRedrawOn(changes: Changes): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => changes.subscribe(() => redraw({})), [changes]);
}
