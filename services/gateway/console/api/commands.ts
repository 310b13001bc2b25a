import { useState } from "preact/hooks";
import type { CommandOutcome, CommandState } from "../../src/api/schemas.ts";
import { navigate } from "../router.tsx";
import { Changes } from "../state/changes.ts";
import { useIsShown } from "../state/use-is-shown.ts";
import { ApiError, getFromApi, postToApi } from "./fetch.ts";
import { untilAnswered } from "./retry.ts";
import { type Action, useAction } from "./use-action.ts";

/** The log of a run that has ended is no longer followed, so this is how its page learns of a label. */
export const appliedCommands = new Changes();

interface Command {
  runId: string;
  /** Below the run's address, such as `cancel`. */
  path: string;
  body: object;
  /** Called if the command is stored, and no orchestrator has taken it yet. */
  onQueued?(): void;
}

/**
 * Resolves, to the run that has the command, once an orchestrator has applied it, however long that takes. A command
 * that is refused after a wait throws the same 409 as one that is refused at once.
 */
export async function sendCommand({ runId, path, body, onQueued }: Command): Promise<string> {
  const reply = await postToApi<CommandOutcome>(`/runs/${runId}/${path}`, body);
  if (reply.outcome === "applied") return reply.run_id ?? runId;
  onQueued?.();
  const { outcome, run_id, reason } = await untilAnswered(async () => {
    const state = await getFromApi<CommandState>(`/runs/${runId}/commands/${reply.command_id}`);
    return state.outcome === "queued" ? undefined : state;
  });
  if (outcome === "refused") throw new ApiError(409, { error: reason ?? "It was refused." });
  return run_id ?? runId;
}

/** A form gives up its draft once the bus has it, so that a reload cannot send it twice, and gets it back after a refusal. */
interface DraftHandover {
  whenStored(): void;
  ifRefused(): void;
}

export interface CommandAction extends Action {
  isQueued: boolean;
  /** If another run takes the command, its page is opened. */
  send(path: string, body: object, draft?: DraftHandover): Promise<void>;
}

export function useCommand(runId: string): CommandAction {
  const [isQueued, setQueued] = useState(false);
  const isShown = useIsShown();
  async function send(path: string, body: object, draft?: DraftHandover): Promise<void> {
    let wasQueued = false;
    function onQueued() {
      wasQueued = true;
      setQueued(true);
      draft?.whenStored();
    }
    const takenBy = await sendCommand({ runId, path, body, onQueued })
      .catch((error: unknown) => {
        if (wasQueued) draft?.ifRefused();
        throw error;
      })
      .finally(() => setQueued(false));
    if (!wasQueued) draft?.whenStored();
    appliedCommands.notify();
    if (takenBy !== runId && isShown.current) navigate(`/runs/${takenBy}`);
  }
  return { ...useAction(), isQueued, send };
}
