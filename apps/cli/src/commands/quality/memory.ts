import { countWithNoun, excerpt, InputError } from "@tercet/base";
import type { Client } from "@tercet/client";
import type { MemoryEntry } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import { formatTable, safeLine } from "../../terminal/style.ts";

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
    const otherFlags = action === "forget" ? ", or give --scope, --blueprint or --all" : "";
    throw new InputError(`Name the entries to ${action}${otherFlags}. To see their ids: tercet memory`);
  }
  const fetchOrForget = async (client: Client | undefined) => {
    const foundEntries: MemoryEntry[] = [];
    for (const id of ids.length > 0 ? ids : [undefined]) {
      const matchingEntries = (await client?.memory({ id, blueprint, scope })) ?? [];
      if (id && matchingEntries.length === 0)
        throw new InputError(`There is no entry ${id}. To see those that there are: tercet memory`);
      foundEntries.push(...matchingEntries);
    }
    if (action === "forget")
      for (const id of ids.length > 0 ? ids : [undefined]) await client?.forget({ id, blueprint, scope });
    return foundEntries;
  };
  const entries = await (probeNothingHasRun(process.env)
    ? fetchOrForget(undefined)
    : Session.use(({ client }) => fetchOrForget(client)));

  if (json) printJson(entries);
  else if (action === "forget") printNotice(`Forgot ${countWithNoun(entries.length, "item")}.`);
  else if (entries.length === 0)
    printNotice(
      "Nothing is remembered. A blueprint asks for it with: memory: { lessons: true, playbooks: true }. Its goals then need a scope, unless it also has shared: true.",
    );
  else print(action === "list" ? formatMemoryTable(entries) : entries.map(describeEntry).join("\n\n"));
  return EXIT.ok;
}

function formatMemoryTable(entries: MemoryEntry[]): string {
  const rows = entries.map((entry) => [
    entry.id,
    entry.kind,
    entry.blueprint,
    safeLine(excerpt(entry.scope ?? "", TEXT_EXCERPT)),
    `${entry.uses.filter(({ status }) => status === "succeeded").length}/${entry.uses.length}`,
    safeLine(excerpt(entry.kind === "lesson" ? entry.text : entry.goal, TEXT_EXCERPT)),
  ]);
  return formatTable(["ID", "KIND", "BLUEPRINT", "SCOPE", "SUCCEEDED", ""], rows);
}

function describeEntry(entry: MemoryEntry): string {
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
  return [`${kind} ${id}`, ...lines.map((line) => `  ${safeLine(line)}`)].join("\n");
}
