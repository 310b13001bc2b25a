import { useState } from "preact/hooks";
import { reportUnseenFailure } from "../state/page-problems.ts";
import { useIsShown } from "../state/use-is-shown.ts";
import { messageOf } from "./fetch.ts";

export interface Action {
  isBusy?: boolean;
  error?: string;
  run(action: () => Promise<unknown>): Promise<void>;
  dismissError(): void;
}

/** Runs an action that a person asked for, and tracks whether it is under way and why it failed. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, "isBusy" | "error">>({});
  const isShown = useIsShown();
  async function run(action: () => Promise<unknown>): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await action();
      setState({});
    } catch (error) {
      if (isShown.current) setState({ error: messageOf(error) });
      else reportUnseenFailure(messageOf(error));
    }
  }
  return { ...state, run, dismissError: () => setState({}) };
}
