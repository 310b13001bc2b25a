import { messageOf } from "@tercet/base";
import { findBrowserProblem, type Sandbox, tryBrowser } from "@tercet/workspace";
import type { Finding } from "./finding.ts";

/** A browser is started only if a blueprint or the config asks for one, because that takes seconds. */
export async function probeBrowser(sandbox: Sandbox, { isWanted }: { isWanted: boolean }): Promise<Finding> {
  const problem =
    (await findBrowserProblem(sandbox)) ??
    (isWanted ? await tryBrowser(sandbox).catch(messageOf) : undefined);
  if (problem && isWanted) return { check: "browser", status: "problem", detail: problem };
  if (problem)
    return {
      check: "browser",
      status: "warning",
      detail: `${problem} Only runs that try pages, such as those of build-app, need one.`,
    };
  return {
    check: "browser",
    status: "ok",
    detail: isWanted ? "Chromium starts, and opens a page." : "Chromium is installed.",
  };
}
