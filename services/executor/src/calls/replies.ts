import type {
  AnswerToServer,
  CallRuling,
  Catalogue,
  Confirmation,
  Step,
  ToolCall,
  ToolResult,
  WriteCheck,
  WriteReply,
} from "@tercet/contracts";
import { FIND_TOOLS_TOOL } from "@tercet/contracts";
import { describeAnswerToServer, describeCall, type KnownWrite } from "@tercet/run";

// These are the replies that the model gets for a call that the tool did not answer itself.

export type Reply = Omit<ToolResult, "type" | "call_id" | "duration_ms">;

export function refusalReply(problem: string): Reply {
  return { ok: false, text: `The call was not made: ${problem}.`, answered_by: "service" };
}

export function noSuchToolReply(name: string, { tools, problems }: Catalogue, step: Step): Reply {
  const toolNames =
    tools.map((tool) => tool.name).join(", ") ||
    "none; see mcpServers, and the blueprint's tools, in tercet.yaml";
  const advice =
    step.tools && !step.call ? `Look for it with ${FIND_TOOLS_TOOL}.` : `The tools are: ${toolNames}`;
  const text = [`There is no tool ${name}.`, ...problems, advice].join("\n");
  return { ok: false, text, answered_by: "service" };
}

export function notInWritesReply(name: string, { writes = [] }: Step): Reply {
  const allowance =
    writes.length === 0 ? "this step may only read" : `this step's writes allow only ${writes.join(", ")}`;
  return refusalReply(`${name} changes things, and ${allowance}`);
}

export function rejectionReply({ reason, calls }: WriteCheck): Reply {
  const others = calls.length > 1 ? " The writes that you asked for with it were not made either." : "";
  return {
    ok: false,
    text: `The critic rejected this call, and it was not made.${others} Its reason: ${reason}`,
    answered_by: "critic",
  };
}

const withRemark = (text: string, remark: string | undefined) =>
  remark ? `${text} They said: ${remark}` : text;

export function denialReply({ text, expired }: CallRuling): Reply {
  const message = expired
    ? "Nobody approved this call in time, so it was denied and not made."
    : "A person denied this call, and it was not made.";
  return { ok: false, text: withRemark(message, text), answered_by: "person" };
}

/**
 * The earlier reply may be missing, because a retried run's journal is deleted when that run's retention is
 * over.
 */
export function replyFromRecord(reply: WriteReply = { text: "Its result is no longer kept." }): Reply {
  return { ok: true, ...reply, answered_by: "record" };
}

export function replyConfirmedByPerson(write: KnownWrite | undefined, remark: string | undefined): Reply {
  if (write?.outcome === "succeeded" && write.reply && !write.was_confirmed) {
    const note = `This call was not made. A person said that this earlier write stands for it, and its result follows: ${describeCall(write)}.`;
    return { ok: true, ...write.reply, note: withRemark(note, remark), answered_by: "earlier_write" };
  }
  const message =
    "A person has confirmed that this write was made, so it was not made again. The tool's own reply cannot be shown.";
  return { ok: true, text: withRemark(message, remark), answered_by: "person" };
}

export function replyConfirmedByRead(confirmation: Confirmation | undefined): Reply {
  const note =
    "The write was made. Its own reply was an error or was lost, and the system has found it with the read that follows.";
  // The text is deliberately not JSON, so that a JSON pointer cannot mistake a field of the read for a field
  // of the write's own result.
  const text = confirmation ? `${describeCall(confirmation)} returned: ${confirmation.text}` : "";
  return { ok: true, text, note, answered_by: "confirm" };
}

const IN_DOUBT_NOTE =
  "The write may have been made before this error. Find out with a read if you can. Another call like it may be put to a person first.";

export function resultOf(
  call: ToolCall & { answers?: AnswerToServer[] },
  reply: Reply,
  duration_ms = 0,
): ToolResult {
  const { call_id, effect, arguments: args, edited_from, remark, answers = [] } = call;
  const change = edited_from ? ` with other arguments, and these are what ran: ${JSON.stringify(args)}` : "";
  const wasSent = !reply.answered_by || reply.answered_by === "confirm";
  const notes = [
    ...answers.map(describeAnswerToServer),
    reply.note,
    (edited_from || remark) && wasSent && withRemark(`A person approved this call${change}.`, remark),
    edited_from &&
      reply.ok &&
      reply.answered_by === "person" &&
      `These are the arguments that ran: ${JSON.stringify(args)}.`,
    effect === "write" && wasSent && !reply.ok && !reply.not_made && IN_DOUBT_NOTE,
  ];
  return {
    type: "tool_result",
    call_id,
    ...reply,
    note: notes.filter(Boolean).join(" ") || undefined,
    duration_ms,
  };
}
