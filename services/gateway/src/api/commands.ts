import { subjects } from "@tercet/bus";
import { QueuedError, readInbox, sendAnswer, sendCommand } from "@tercet/client/internal";
import { Answer, Cancel, Choice, InboxItem, Name } from "@tercet/contracts";
import * as z from "zod";
import { AboutRun, nextPage, paging, route } from "./route.ts";
import { requireRun } from "./runs.ts";

const OUTCOME_WAIT_MS = 5_000;

export const Outcome = z.object({ outcome: z.enum(["applied", "queued"]) });
export type Outcome = z.infer<typeof Outcome>;

const replies = {
  200: { means: "It is in the run's log.", body: Outcome },
  202: {
    means: "It is stored, and no orchestrator has taken it yet. The run's log will say what came of it.",
    body: Outcome,
  },
};

async function outcomeOf(
  send: (signal: AbortSignal) => Promise<unknown>,
): Promise<[200, Outcome] | [202, Outcome]> {
  try {
    await send(AbortSignal.timeout(OUTCOME_WAIT_MS));
    return [200, { outcome: "applied" }];
  } catch (error) {
    if (error instanceof QueuedError) return [202, { outcome: "queued" }];
    throw error;
  }
}

export const Inbox = z.object({ requests: z.array(InboxItem), total: z.int(), ...nextPage });
export type Inbox = z.infer<typeof Inbox>;

export const inbox = route(
  {
    method: "get",
    path: "/requests",
    summary: "List the open requests of every run, the oldest first",
    role: "read",
    query: z.strictObject(paging(100, 500)),
    replies: { 200: { means: "A page of requests.", body: Inbox } },
  },
  async ({ query }, { store, bus }) => {
    const page = await readInbox(bus(), query, store().run);
    return [200, { ...page, total: (await bus().stateOf(subjects.request("*", "*"))).messages }];
  },
);

export const GivenChoice = z.strictObject({
  choice: Choice,
  text: Answer.shape.text,
  arguments: Answer.shape.arguments,
});
export type GivenChoice = z.infer<typeof GivenChoice>;

export const answer = route(
  {
    method: "post",
    path: "/runs/:run_id/requests/:request_id/answer",
    summary: "Answer a request",
    role: "answer",
    params: AboutRun.extend({ request_id: Name }),
    body: GivenChoice,
    replies,
  },
  async ({ params: { run_id, request_id }, body }, { bus, caller }) => {
    await requireRun(bus(), run_id);
    const sender = { bus: bus(), principal: caller.name };
    return outcomeOf((signal) => sendAnswer(sender, run_id, { ...body, request: request_id, signal }));
  },
);

export const cancel = route(
  {
    method: "post",
    path: "/runs/:run_id/cancel",
    summary: "Cancel a run",
    role: "submit",
    params: AboutRun,
    body: z.strictObject({ text: Cancel.shape.text }),
    replies,
  },
  async ({ params: { run_id }, body }, { bus, caller }) => {
    await requireRun(bus(), run_id);
    const sender = { bus: bus(), principal: caller.name };
    return outcomeOf((signal) => sendCommand(sender, { kind: "cancel", run_id, ...body }, { signal }));
  },
);
