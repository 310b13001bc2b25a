import type { InboxItem } from "@tercet/client";
import { duration, excerpt } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { hasNoRuns, Session } from "../../session/session.ts";
import { print, printJson, tell } from "../../terminal/output.ts";
import { describeRequests } from "../../terminal/requests.ts";
import { indent, oneLine, paintFor } from "../../terminal/style.ts";

export async function main({ json }: { json?: boolean }): Promise<number> {
  const items = hasNoRuns(process.env) ? [] : await Session.use(({ client }) => client.inbox());
  if (json) printJson(items);
  else if (items.length === 0) tell("Nothing is waiting for a person.");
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
  const about = `· waiting ${duration(Math.max(Date.now() - Date.parse(raised_at), 0))} · ${oneLine(excerpt(goal, 100))}`;
  return `${paint("bold", runId)} ${paint("dim", about)}\n${indent(describeRequests(runId, requests, paint).join("\n\n"), 2)}`;
}
