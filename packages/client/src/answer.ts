import { randomUUID } from "node:crypto";
import { BusError, followLog, send, subjects, type Transport } from "@tercet/bus";
import { type Answer, InputError, type Run } from "@tercet/contracts";

export interface AnswerOptions {
  /** May be left out when the run has one open request. */
  request?: string;
  text?: string;
  /** Stops waiting for the outcome. By default, after 30 seconds. The answer stays queued. */
  signal?: AbortSignal;
}

const OUTCOME_TIMEOUT_MS = 30_000;

export async function sendAnswer(
  bus: Transport,
  run: Run,
  options: AnswerOptions & { choice: string; principal: string },
): Promise<void> {
  const { choice, text, principal, signal = AbortSignal.timeout(OUTCOME_TIMEOUT_MS) } = options;
  const { run_id } = run;
  const command_id = randomUUID();
  const answer: Answer = {
    command_id,
    run_id,
    request_id: options.request ?? onlyRequest(run),
    choice,
    text,
  };
  await send(bus, subjects.command("answer", principal), answer, { owner: run_id });

  for await (const entries of followLog(bus, run_id, signal)) {
    for (const event of entries.flatMap(({ events }) => events)) {
      if (event.type === "request_answered" && event.command_id === command_id) return;
      if (event.type === "command_refused" && event.command_id === command_id)
        throw new InputError(event.reason);
    }
  }
  throw new BusError("The answer is queued, but no orchestrator has taken it yet. Try: tercet doctor");
}

function onlyRequest({ run_id, requests, ending }: Run): string {
  const [request, second] = requests;
  if (!request) throw new InputError(`Run ${run_id} has no open request${ending ? ": it has ended" : ""}.`);
  if (!second) return request.id;
  const open = requests.map(({ id, step_id }) => (step_id ? `${id} (step ${step_id})` : id)).join(", ");
  throw new InputError(`Run ${run_id} has several open requests: ${open}. Name one with --request.`);
}
