import { exchangesOf } from "@tercet/scripted-model";
import { calling, callStep, done } from "./script.ts";

export const passes = (expected) => [{ name: "passes", type: "command", expected }];

export const shell = (id, command, more) =>
  callStep(id, "workspace__shell", { command }, { criteria: passes("true"), ...more });

/** Makes these calls to the workspace's tools, one a turn, and claims these files. */
export function working(request, calls, files_changed) {
  const next = calls[exchangesOf(request).length];
  return next ? calling(`workspace__${next[0]}`, next[1]) : done("Done", { files_changed });
}
