import { callsIn, messageOf, type Tool, type ToolResult } from "@tercet/contracts";
import type { ToolUse } from "@tercet/model";
import { contentAttributes, inSpan, markFailed } from "@tercet/runtime";
import type { ExecutorContext } from "./context.ts";
import type { ToolReply } from "./tools/toolbox.ts";

/** Records a call, makes it, and records its result. A tool's failure is a result like any other. */
export async function makeCall(use: ToolUse, context: ExecutorContext): Promise<ToolResult> {
  const { journal, ownJournal, toolbox, signal } = context;
  signal.throwIfAborted();
  const tool = toolbox.catalogue.tools.find(({ name }) => name === use.tool);
  const begun = callsIn(ownJournal.entries).find(({ call_id }) => call_id === use.call_id);
  if (begun?.effect === "write") throw unknownOutcome(use, "its worker stopped");

  await journal.append({ type: "tool_call", ...use, effect: tool?.effect ?? "read" });
  const started = performance.now();
  const reply = tool?.approval === "never" ? await callTool(tool, use, context) : refusal(use, tool, context);
  const duration_ms = Math.round(performance.now() - started);
  const result: ToolResult = { type: "tool_result", call_id: use.call_id, ...reply, duration_ms };
  await journal.append(result);
  return result;
}

function callTool(tool: Tool, use: ToolUse, { toolbox }: ExecutorContext): Promise<ToolReply> {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": use.tool,
    "gen_ai.tool.call.id": use.call_id,
    ...contentAttributes(() => ({ "gen_ai.tool.call.arguments": JSON.stringify(use.arguments) })),
  };
  return inSpan({ name: `execute_tool ${use.tool}`, attributes }, async (span) => {
    const reply = await toolbox.call(tool, use.arguments).catch((error: unknown): ToolReply => {
      if (tool.effect === "write") throw unknownOutcome(use, messageOf(error));
      return { ok: false, text: `The tool did not answer: ${messageOf(error)}` };
    });
    span.setAttributes(contentAttributes(() => ({ "gen_ai.tool.call.result": reply.text })));
    if (!reply.ok) markFailed(span, "tool_error");
    return reply;
  });
}

function refusal(use: ToolUse, tool: Tool | undefined, { toolbox }: ExecutorContext): ToolReply {
  if (tool) {
    const fix = `An operator can allow it in tercet.yaml with tools: { ${tool.name}: { approval: never } }`;
    return {
      ok: false,
      text: `Refused: ${tool.name} needs a person's approval, so it was not called. ${fix}`,
    };
  }
  const { tools, problems } = toolbox.catalogue;
  const known = tools.map(({ name }) => name).join(", ") || "none; add mcpServers to tercet.yaml";
  return {
    ok: false,
    text: [`There is no tool ${use.tool}.`, ...problems, `The tools are: ${known}`].join("\n"),
  };
}

function unknownOutcome({ tool, arguments: args }: ToolUse, why: string): Error {
  const call = `${tool} ${JSON.stringify(args)}`;
  return new Error(
    `The write ${call} began and has no result (${why}). Check whether it happened: retry makes it again.`,
  );
}
