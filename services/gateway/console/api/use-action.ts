import { useState } from "preact/hooks";

/** Runs an action that a person asked for, such as an answer, and tracks whether it is under way and why it failed. */
export function useAction() {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  async function run(action: () => Promise<unknown>): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await action();
      setState({});
    } catch (error) {
      setState({ error: error instanceof Error ? error.message : String(error) });
    }
  }
  return { ...state, run };
}
