import {
  type Catalogue,
  canonicalJson,
  compileSchema,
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

type Earlier = Situation["task"]["earlier_writes"][number] | RecordedCall;

const WRITES_SHOWN = 3;

export type Clearance =
  | Parking
  | ({ ruling?: Ruling } & (
      | { type: "make"; tool: Tool }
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
  const given = rulingOn(use, task);
  const ruling = begun?.request_id === given?.request_id ? undefined : given;

  if (ruling?.choice === "done" || ruling?.choice === "deny")
    return { type: "reply", reply: wordOf(ruling), ruling };
  if (begun?.effect === "write") {
    if (ruling?.choice !== "repeat") return unknownOutcome(use, "its worker stopped or lost the task");
    return tool
      ? { type: "make", tool, ruling }
      : unknownOutcome(use, "the tool is gone, so it cannot be repeated");
  }
  if (!tool) return { type: "reply", reply: noSuchTool(use, catalogue) };
  if (begun || ruling) return { type: "make", tool, ruling };

  const misfit = findMisfit(use, tool);
  if (misfit) return { type: "reply", reply: refusal(misfit) };

  const repeat = tool.effect === "write" ? checkForRepeat(use, tool, situation) : undefined;
  if (repeat) return repeat;
  const gate = findGateReason(tool.approval, use.arguments);
  return gate ? approval(use, tool, `This call needs approval, because ${gate}.`) : { type: "make", tool };
}

/** This very call, as an earlier attempt or run left it. Whatever settles it takes over its idempotency key. */
export function findWriteInDoubt(
  use: ToolUse,
  { earlier_writes }: Situation["task"],
): RecordedWrite | undefined {
  const asked = canonicalJson(use.arguments);
  return earlier_writes.findLast(
    (write) =>
      write.outcome === "unknown" && write.tool === use.tool && canonicalJson(write.arguments) === asked,
  );
}

/** Against the tool's own schema, since the one that a model is shown may allow more. */
function findMisfit({ arguments: args }: ToolUse, { input_schema, adapted }: Tool): string | undefined {
  const tries: [JsonObject, JsonObject][] = [
    [input_schema, args],
    [{ ...input_schema, $schema: "draft-07" }, args],
    [adapted?.input_schema ?? {}, adapted?.wrapped ? { arguments: args } : args],
  ];
  for (const [schema, value] of tries) {
    try {
      return compileSchema(schema, "arguments")(value);
    } catch {
      // A schema that cannot be used under either draft, nor once mended, is left to its tool.
    }
  }
  return undefined;
}

/** The call as it was sent, if a person edited it and its outcome is unknown. */
function findEditInDoubt(use: ToolUse, { earlier_writes }: Situation["task"]): ToolUse | undefined {
  const asked = canonicalJson(use.arguments);
  const write = earlier_writes.findLast(
    ({ outcome, tool, edited_from }) =>
      outcome === "unknown" && tool === use.tool && edited_from && canonicalJson(edited_from) === asked,
  );
  return write && { ...use, arguments: write.arguments };
}

/** A ruling holds only for the call that was shown. */
function rulingOn(use: ToolUse, task: Situation["task"]): Ruling | undefined {
  const { ruling } = task;
  const wasShown = (call: ToolUse) => canonicalJson(ruling?.call) === canonicalJson(bare(call));
  if (!ruling || wasShown(use)) return ruling;
  const sent = findEditInDoubt(use, task);
  return sent && wasShown(sent) ? { ...ruling, arguments: sent.arguments } : undefined;
}

function checkForRepeat(use: ToolUse, tool: Tool, { calls, task }: Situation): Clearance | undefined {
  const earlier = task.earlier_writes.filter((write) => write.tool === use.tool);
  const asked = canonicalJson(use.arguments);
  // Asking again for what a person edited is asking for the same write.
  const formsOf = (other: Earlier) => [other.arguments, other.edited_from ?? other.arguments];
  const isSame = (other: Earlier) =>
    other.tool === use.tool && formsOf(other).some((args) => canonicalJson(args) === asked);

  const identical = earlier.findLast((write) => write.outcome === "succeeded" && isSame(write));
  const insists = calls.some((call) => call.result?.answered_by === "record" && isSame(call));
  if (identical && !insists) return { type: "recall", write: identical };

  const inDoubt = findWriteInDoubt(use, task) ? use : findEditInDoubt(use, task);
  if (!identical && inDoubt) return unknownOutcome(inDoubt, "in an earlier attempt or run");

  // Without an identity, a reworded call cannot be told from a new one.
  const candidates = [
    ...earlier,
    ...calls.filter((call) => call.tool === use.tool && mayHaveWritten(call)),
  ].filter((write) => formsOf(write).some((args) => !differsIn(tool.identity, args, use.arguments)));
  const isSuspect = (write: Earlier) =>
    tool.identity.length > 0 || !("is_separate" in write && write.is_separate);
  if (!identical && !candidates.some(isSuspect)) return undefined;
  return { ...approval(use, tool, warningOf(candidates, use)), may_repeat: true };
}

/** The most alike first, because a person who is shown only another order's write will approve. */
function warningOf(candidates: Earlier[], use: ToolUse): string {
  const likeness = ({ arguments: args }: Earlier) =>
    Object.entries(use.arguments).filter(
      ([name, value]) => canonicalJson(args[name]) === canonicalJson(value),
    ).length;
  const lines = candidates
    .toSorted((a, b) => likeness(b) - likeness(a))
    .slice(0, WRITES_SHOWN)
    .map((write) => `${describeCall(write)} (${"outcome" in write ? write.outcome : "unknown"})`);
  const which =
    candidates.length === 1
      ? "an earlier write"
      : `one of ${candidates.length} earlier writes. The most alike`;
  return `This call may repeat ${which}:\n${lines.join("\n")}`;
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

export function refusal(problem: string): Reply {
  return { ok: false, text: `The call was not made: ${problem}.`, answered_by: "service" };
}

function noSuchTool(use: ToolUse, { tools, problems }: Catalogue): Reply {
  const known =
    tools.map(({ name }) => name).join(", ") ||
    "none; see mcpServers, and the blueprint's tools, in tercet.yaml";
  const text = [`There is no tool ${use.tool}.`, ...problems, `The tools are: ${known}`].join("\n");
  return { ok: false, text, answered_by: "service" };
}
