import {
  type Catalogue,
  canonicalJson,
  type ExecuteTask,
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

type Reply = Pick<ToolResult, "ok" | "text" | "answered_by">;

export type Clearance =
  | Parking
  | ({ request_id?: string } & (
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

/** Whether a call may be made. No write is made a second time unless a person has said so. */
export function clear(use: ToolUse, situation: Situation): Clearance {
  const { tool, calls, task, catalogue } = situation;
  const begun = calls.find(({ call_id }) => call_id === use.call_id);
  const spent = begun !== undefined && begun.request_id === task.ruling?.request_id;
  const ruling = task.ruling?.call_id === use.call_id && !spent ? task.ruling : undefined;
  const request_id = ruling?.request_id;

  if (ruling?.choice === "done" || ruling?.choice === "deny")
    return { type: "reply", reply: wordOf(ruling), request_id };
  if (begun?.effect === "write") {
    if (ruling?.choice !== "repeat") return unknownOutcome(use, "its worker stopped or lost the task");
    return tool
      ? { type: "make", tool, request_id }
      : unknownOutcome(use, "the tool is gone, so it cannot be repeated");
  }
  if (!tool || tool.approval === "always") return { type: "reply", reply: refusal(use, tool, catalogue) };
  if (tool.effect !== "write" || ruling?.choice === "approve") return { type: "make", tool, request_id };
  return checkForRepeat(use, tool, situation);
}

function checkForRepeat(use: ToolUse, tool: Tool, { calls, task }: Situation): Clearance {
  const earlier = task.earlier_writes.filter((write) => write.tool === use.tool);
  const asked = canonicalJson(use.arguments);
  const isSame = (other: ToolUse) => other.tool === use.tool && canonicalJson(other.arguments) === asked;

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
    identical ?? doubtful.findLast((write) => !differsIn(tool.identity, write.arguments, use.arguments));
  if (!suspect) return { type: "make", tool };
  return park(
    "approval",
    use,
    `This call may repeat an earlier write.\nAsked for: ${shown(use)}\nEarlier:   ${shown(suspect)}`,
  );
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
  return park(
    "unknown_outcome",
    use,
    `A write began and has no result (${why}). Check whether it happened.\n${shown(use)}`,
  );
}

function park(kind: Parking["kind"], { call_id, tool, arguments: args }: ToolUse, reason: string): Parking {
  return { type: "parked", kind, call: { call_id, tool, arguments: args }, reason };
}

const shown = (use: ToolUse) => `${use.tool} ${JSON.stringify(use.arguments)}`;

function wordOf({ choice, text }: Ruling): Reply {
  const word =
    choice === "done"
      ? "The tool's reply was lost, and a person has confirmed that this call succeeded."
      : "A person denied this call, and it was not made.";
  return { ok: choice === "done", text: text ? `${word} They said: ${text}` : word, answered_by: "person" };
}

function refusal(use: ToolUse, tool: Tool | undefined, { tools, problems }: Catalogue): Reply {
  const known = tools.map(({ name }) => name).join(", ") || "none; add mcpServers to tercet.yaml";
  const text = tool
    ? `Refused: ${tool.name} needs a person's approval, so it was not called. ` +
      `An operator can allow it in tercet.yaml with tools: { ${tool.name}: { approval: never } }`
    : [`There is no tool ${use.tool}.`, ...problems, `The tools are: ${known}`].join("\n");
  return { ok: false, text, answered_by: "service" };
}
