import {
  type Catalogue,
  canonicalJson,
  describeCall,
  type ExecuteTask,
  findGateReason,
  type JsonObject,
  mayHaveWritten,
  type RecordedCall,
  type RecordedWrite,
  type Ruling,
  type Tool,
  type ToolResult,
  type ToolUse,
} from "@tercet/contracts";
import type { Parking } from "./context.ts";

export type Reply = Omit<ToolResult, "type" | "call_id" | "duration_ms">;

export type Clearance =
  | Parking
  | ({ ruling?: Ruling } & (
      | { type: "make"; tool: Tool; idempotency_key?: string }
      | { type: "recall"; write: RecordedWrite }
      | { type: "reply"; reply: Reply }
    ));

export interface Situation {
  tool: Tool | undefined;
  /** This attempt's calls so far. */
  calls: RecordedCall[];
  task: Pick<ExecuteTask, "earlier_writes" | "ruling">;
  catalogue: Catalogue;
}

/** Whether a call may be made. No gated call is made, and no write is made twice, unless a person has said so. */
export function clear(asked: ToolUse, situation: Situation): Clearance {
  const { tool, calls, task, catalogue } = situation;
  const begun = calls.find(({ call_id }) => call_id === asked.call_id);
  // A call that has begun has the arguments that were approved.
  const use = begun ?? asked;
  const ruling =
    covers(task.ruling, use) && begun?.request_id !== task.ruling.request_id ? task.ruling : undefined;

  if (ruling?.choice === "done" || ruling?.choice === "deny")
    return { type: "reply", reply: wordOf(ruling), ruling };
  if (begun?.effect === "write") {
    if (ruling?.choice !== "repeat") return unknownOutcome(use, "its worker stopped or lost the task");
    return tool
      ? { type: "make", tool, ruling }
      : unknownOutcome(use, "the tool is gone, so it cannot be repeated");
  }
  if (!tool) return { type: "reply", reply: noSuchTool(use, catalogue) };
  if (begun || ruling?.choice === "approve") return { type: "make", tool, ruling };

  const inDoubt = task.earlier_writes.findLast(
    (write) => write.outcome === "unknown" && isIdentical(write, use),
  );
  if (ruling?.choice === "repeat")
    return { type: "make", tool, ruling, idempotency_key: inDoubt?.idempotency_key };

  const repeat = tool.effect === "write" ? checkForRepeat(use, tool, situation) : undefined;
  const isSettled = task.earlier_writes.some(
    (write) => write.outcome === "succeeded" && isIdentical(write, use),
  );
  if (repeat && inDoubt && !isSettled) return unknownOutcome(use, "in an earlier attempt or run");
  if (repeat) return repeat;
  const gate = findGateReason(tool.approval, use.arguments);
  return gate ? approval(use, tool, `This call needs approval, because ${gate}.`) : { type: "make", tool };
}

function isIdentical(write: RecordedWrite, use: ToolUse): boolean {
  return write.tool === use.tool && canonicalJson(write.arguments) === canonicalJson(use.arguments);
}

function covers(ruling: Ruling | undefined, use: ToolUse): ruling is Ruling {
  return ruling !== undefined && canonicalJson(ruling.call) === canonicalJson(bare(use));
}

function checkForRepeat(use: ToolUse, tool: Tool, { calls, task }: Situation): Clearance | undefined {
  const earlier = task.earlier_writes.filter((write) => write.tool === use.tool);
  const asked = canonicalJson(use.arguments);
  // Asking again for what a person edited is asking for the same write.
  const formsOf = (other: RecordedWrite | RecordedCall) => [
    other.arguments,
    other.edited_from ?? other.arguments,
  ];
  const isSame = (other: RecordedWrite | RecordedCall) =>
    other.tool === use.tool && formsOf(other).some((args) => canonicalJson(args) === asked);

  const identical = earlier.findLast((write) => write.outcome === "succeeded" && isSame(write));
  const insists = calls.some((call) => call.result?.answered_by === "record" && isSame(call));
  if (identical && !insists) return { type: "recall", write: identical };

  // Without an identity, a reworded call cannot be told from a new one.
  const byIdentity = tool.identity.length > 0;
  const doubtful = [
    ...earlier.filter((write) => byIdentity || !write.in_accepted_step || write.outcome === "unknown"),
    ...calls.filter((call) => call.tool === use.tool && mayHaveWritten(call)),
  ];
  const suspect =
    identical ??
    doubtful.findLast((write) =>
      formsOf(write).some((args) => !differsIn(tool.identity, args, use.arguments)),
    );
  if (!suspect) return undefined;
  const outcome =
    "outcome" in suspect && suspect.outcome === "succeeded" ? "which succeeded" : "whose outcome is unknown";
  return {
    ...approval(use, tool, `This call may repeat an earlier write, ${outcome}:\n${describeCall(suspect)}`),
    may_repeat: true,
  };
}

/** A missing value proves nothing, and `17` and `" 17"`, or `a-1` and `A-1`, may well be one thing. */
function differsIn(names: string[], a: JsonObject, b: JsonObject): boolean {
  const spell = (args: JsonObject, name: string) => {
    const value = Object.hasOwn(args, name) ? args[name] : null;
    return value === null
      ? ""
      : (typeof value === "string" ? value : canonicalJson(value)).trim().toLowerCase();
  };
  return names.some(
    (name) => spell(a, name) !== "" && spell(b, name) !== "" && spell(a, name) !== spell(b, name),
  );
}

export function unknownOutcome(use: ToolUse, why: string): Parking {
  const reason = `A write began and has no result (${why}). Check whether it happened.`;
  return { type: "parked", kind: "unknown_outcome", call: bare(use), reason };
}

function approval(use: ToolUse, { input_schema }: Tool, reason: string): Parking {
  return { type: "parked", kind: "approval", call: bare(use), reason, input_schema };
}

const bare = ({ call_id, tool, arguments: args }: ToolUse): ToolUse => ({ call_id, tool, arguments: args });

function wordOf({ choice, text, expired }: Ruling): Reply {
  const denial = expired
    ? "Nobody approved this call in time, so it was denied and not made."
    : "A person denied this call, and it was not made.";
  const word =
    choice === "done"
      ? "The tool's reply was lost, and a person has confirmed that this call succeeded."
      : denial;
  return { ok: choice === "done", text: text ? `${word} They said: ${text}` : word, answered_by: "person" };
}

function noSuchTool(use: ToolUse, { tools, problems }: Catalogue): Reply {
  const known = tools.map(({ name }) => name).join(", ") || "none; add mcpServers to tercet.yaml";
  const text = [`There is no tool ${use.tool}.`, ...problems, `The tools are: ${known}`].join("\n");
  return { ok: false, text, answered_by: "service" };
}
