import type { Client } from "@tercet/client";
import { counted, excerpt, InputError, type MemoryEntry } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { hasNoRuns, Session } from "../../session/session.ts";
import { print, printJson, tell } from "../../terminal/output.ts";
import { oneLine, titled } from "../../terminal/style.ts";

interface MemoryOptions {
  blueprint?: string;
  scope?: string;
  all?: boolean;
  json?: boolean;
}

const TEXT_EXCERPT = 70;

export async function main(
  action: "list" | "show" | "forget",
  ids: string[],
  options: MemoryOptions,
): Promise<number> {
  const { blueprint, scope, all, json } = options;
  if (all && (action !== "forget" || ids.length > 0))
    throw new InputError("--all is for forget, in place of ids.");
  if (
    action !== "list" &&
    ids.length === 0 &&
    !all &&
    !(action === "forget" && (blueprint ?? scope) !== undefined)
  ) {
    const others = action === "forget" ? ", or give --scope, --blueprint or --all" : "";
    throw new InputError(`Name the entries to ${action}${others}. To see their ids: tercet memory`);
  }
  const act = async (client: Client | undefined) => {
    const found: MemoryEntry[] = [];
    for (const id of ids.length > 0 ? ids : [undefined]) {
      const some = (await client?.memory({ id, blueprint, scope })) ?? [];
      if (id && some.length === 0)
        throw new InputError(`There is no entry ${id}. To see those that there are: tercet memory`);
      found.push(...some);
    }
    if (action === "forget")
      for (const id of ids.length > 0 ? ids : [undefined]) await client?.forget({ id, blueprint, scope });
    return found;
  };
  const entries = await (hasNoRuns(process.env) ? act(undefined) : Session.use(({ client }) => act(client)));

  if (json) printJson(entries);
  else if (action === "forget") tell(`Forgot ${counted(entries.length, "item")}.`);
  else if (entries.length === 0)
    tell(
      "Nothing is remembered. A blueprint asks for it with: memory: { lessons: true, playbooks: true }. Its goals then need a scope, unless it also has shared: true.",
    );
  else print(action === "list" ? table(entries) : entries.map(describe).join("\n\n"));
  return EXIT.ok;
}

function table(entries: MemoryEntry[]): string {
  const rows = entries.map((entry) => [
    entry.id,
    entry.kind,
    entry.blueprint,
    oneLine(excerpt(entry.scope ?? "", TEXT_EXCERPT)),
    `${entry.uses.filter(({ status }) => status === "succeeded").length}/${entry.uses.length}`,
    oneLine(excerpt(entry.kind === "lesson" ? entry.text : entry.goal, TEXT_EXCERPT)),
  ]);
  return titled(["ID", "KIND", "BLUEPRINT", "SCOPE", "SUCCEEDED", ""], rows);
}

function describe(entry: MemoryEntry): string {
  const { id, kind, blueprint, scope, goal, source_run_id, learned_at, uses } = entry;
  const lines = [
    `Blueprint: ${blueprint}`,
    ...(scope === undefined ? [] : [`Scope: ${scope}`]),
    `Learned from ${source_run_id}, at ${learned_at}`,
    `Goal: ${goal}`,
    ...(entry.kind === "lesson"
      ? [`Lesson: ${entry.text}`]
      : entry.steps.map((step) => `Step ${step.id}: ${step.description}`)),
    ...uses.map(({ run_id, status, at }) => `Used by ${run_id}: ${status}, at ${at}`),
  ];
  return [`${kind} ${id}`, ...lines.map((line) => `  ${oneLine(line)}`)].join("\n");
}
