import type { EventOf } from "@tercet/contracts";
import type { Run } from "../state/run.ts";
import { inOrderSent } from "./messages.ts";
import { withStep } from "./steps.ts";

export function withKeptSignal(
  run: Run,
  { type: _type, command_id, ...signal }: EventOf<"signal_received">,
): Run {
  return { ...run, kept_signals: inOrderSent([...run.kept_signals, { id: command_id, ...signal }]) };
}

export function withWaitStarted(run: Run, { step_id, until }: EventOf<"wait_started">, at: string): Run {
  const number = run.waits_started + 1;
  return withStep({ ...run, waits_started: number }, step_id, (state) => ({
    ...state,
    progress: { status: "sleeping", number },
    waited: { since: at, until },
  }));
}

export function withWaitEnded(run: Run, { step_id, signal_id }: EventOf<"wait_ended">): Run {
  const signal = run.kept_signals.find(({ id }) => id === signal_id);
  return withStep(
    { ...run, kept_signals: run.kept_signals.filter((kept) => kept !== signal) },
    step_id,
    (state) => ({
      ...state,
      signalled_by: signal?.principal,
    }),
  );
}
