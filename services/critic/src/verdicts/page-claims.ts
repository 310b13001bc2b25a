import { isBrowserTool, type RecordedCall } from "@tercet/run";
import type { Evidence } from "../checks/mechanical-checks.ts";
import type { Statement } from "./opinion.ts";

// Code that reads as if it works is the usual ground for "the page works". So wherever work touches a page, the critic's
// model must find a statement about such claims true or false, and cannot pass over them.

const PAGE_FILE =
  /\.(html?|s?css|sass|less|[jt]sx|vue|svelte|astro|ejs|erb|hbs|njk|twig|jinja2?|cshtml|razor)$/i;
const PAGE_CODE =
  /^\+.*(\bdocument\.(querySelector|getElement|createElement|addEventListener)|<(html|button|form)\b)/m;
const PROSE_FILE = /\.(md|rst|txt)$/i;

const CLAIMS_WERE_TRIED =
  "Nothing in the output reports how a web page behaves or looks unless the record shows that being tried on the running page, in a browser or by a test that drives the page. To describe a change to the code, or to say that something is untried, is no such report.";

function touchesPages({ files, calls }: Evidence): boolean {
  return (
    calls.some(({ tool }) => isBrowserTool(tool)) ||
    (files?.changed ?? []).some(({ path, change }) => change !== "deleted" && PAGE_FILE.test(path)) ||
    (files?.diffs.source ?? []).some(({ path, diff }) => !PROSE_FILE.test(path) && PAGE_CODE.test(diff))
  );
}

/** What the system itself can tell of an attempt's trying. */
function describeTrying(calls: RecordedCall[]): string | undefined {
  const lastTry = calls.findLastIndex(({ tool, result }) => isBrowserTool(tool) && result?.ok);
  if (lastTry < 0) return "This attempt did not use the workspace's browser.";
  const changedSince = calls.slice(lastTry).some(({ result }) => result?.files);
  return changedSince ? "Files were changed after the browser was last used." : undefined;
}

export function pageStatementsOf(evidence: Evidence): Statement[] {
  if (!touchesPages(evidence)) return [];
  const fact = describeTrying(evidence.calls);
  return [
    {
      name: "claims about pages were tried",
      statement: fact ? `${CLAIMS_WERE_TRIED} (${fact})` : CLAIMS_WERE_TRIED,
    },
  ];
}
