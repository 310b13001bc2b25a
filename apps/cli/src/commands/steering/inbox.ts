import { excerpt, formatDuration } from "@tercet/base";
import type { InboxItem } from "@tercet/client";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import { describeRequests } from "../../terminal/request-lists.ts";
import { indent, paintFor, safeLine } from "../../terminal/style.ts";

export async function main({ json }: { json?: boolean }): Promise<number> {
  const items = probeNothingHasRun(process.env) ? [] : await Session.use(({ client }) => client.inbox());
  if (json) printJson(items);
  else if (items.length === 0) printNotice("Nothing is waiting for a person.");
  else {
    const byRun = new Map<string, InboxItem[]>();
    for (const item of items) byRun.set(item.run_id, [...(byRun.get(item.run_id) ?? []), item]);
    print([...byRun].map(([runId, requests]) => describeRun(runId, requests)).join("\n\n"));
  }
  return EXIT.ok;
}

function describeRun(runId: string, requests: InboxItem[]): string {
  const paint = paintFor(process.stdout);
  const { goal = "", raised_at = "" } = requests[0] ?? {};
  const details = `· waiting ${formatDuration(Math.max(Date.now() - Date.parse(raised_at), 0))} · ${safeLine(excerpt(goal, 100))}`;
  return `${paint("bold", runId)} ${paint("dim", details)}\n${indent(describeRequests(runId, requests, paint).join("\n\n"), 2)}`;
}
