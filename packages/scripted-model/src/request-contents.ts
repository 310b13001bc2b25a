import { parseExactly } from "@tercet/base";
import * as z from "zod";
import type { Block, ModelRequest } from "./api/request-schema.ts";

export type Asker =
  "planner" | "executor" | "critic" | "write_check" | "final_review" | "summariser" | "teacher" | "doctor";

/** Which of Tercet's prompts a request carries. */
export function askerOf({ system }: ModelRequest): Asker | undefined {
  const opening = system?.[0]?.text.split("\n", 1)[0] ?? "";
  if (opening.includes("subject of a connection test")) return "doctor";
  if (opening.includes("this is the final review")) return "final_review";
  if (opening.includes("this is the write check")) return "write_check";
  return (["planner", "executor", "critic", "summariser", "teacher"] as const).find((role) =>
    opening.startsWith(`You are the ${role}`),
  );
}

/** The JSON in one tagged section of the first message, or `undefined` if there is no such section. */
export function sectionOf(request: ModelRequest, name: string): unknown;
export function sectionOf<T>(request: ModelRequest, name: string, schema: z.ZodType<T>): T;
export function sectionOf(request: ModelRequest, name: string, schema?: z.ZodType): unknown {
  const text = `\n${request.messages[0]?.content.map(textOf).join("\n")}`;
  const start = text.indexOf(`\n<${name}>\n`);
  const value: unknown =
    start < 0
      ? undefined
      : parseExactly(text.slice(start + name.length + 4, text.indexOf(`\n</${name}>`, start)));
  return schema ? schema.parse(value) : value;
}

const Messages = z.array(z.object({ text: z.string() }));

/** What the run has been told, oldest first. An executor is given later messages between its turns. */
export function messagesOf({ messages }: ModelRequest): string[] {
  const blocks = messages.flatMap(({ role, content }) => (role === "user" ? content : []));
  return blocks
    .flatMap((block) =>
      block.type === "text" ? [...block.text.matchAll(/^<((?:new_)?messages)>\n(.*?)\n<\/\1>/gms)] : [],
    )
    .flatMap(([, , json = ""]) => Messages.parse(JSON.parse(json)).map(({ text }) => text));
}

export interface Exchange {
  tool: string;
  arguments: Record<string, unknown>;
  ok: boolean;
  text: string;
}

/**
 * The tool calls so far in a conversation, each with its result. The `<tool_output>` tags are removed from
 * the results.
 */
export function exchangesOf({ messages }: ModelRequest): Exchange[] {
  const blocks = messages.flatMap(({ content }) => content);
  const uses = new Map(
    blocks.flatMap((block) => (block.type === "tool_use" ? [[block.id, block] as const] : [])),
  );
  return blocks.flatMap((block) => {
    const use = block.type === "tool_result" && uses.get(block.tool_use_id);
    return use
      ? [
          {
            tool: use.name,
            arguments: use.input,
            ok: !block.is_error,
            text: textOf(block).replace(/(?<=^|\n)<tool_output>\n(.*?)\n<\/tool_output>(\n*$)?/gs, "$1"),
          },
        ]
      : [];
  });
}

/** What Tercet found wrong with the model's last answer, if this request asks for that answer again. */
export function correctionOf({ messages }: ModelRequest): string | undefined {
  const text =
    messages.length > 1 ? textOf(messages.at(-1)?.content.find(({ type }) => type === "text")) : "";
  return /^Your answer could not be used:\n(.*)\n/s.exec(text)?.[1];
}

function textOf(block: Block | undefined): string {
  if (block?.type === "text") return block.text;
  if (block?.type !== "tool_result") return "";
  return typeof block.content === "string" ? block.content : (block.content ?? []).map(textOf).join("\n");
}
