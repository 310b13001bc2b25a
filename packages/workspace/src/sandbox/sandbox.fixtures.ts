import { parseWorkspaceSettings } from "@tercet/config";
import { folderWith } from "../../../../test/support/files.ts";
import { Sandbox } from "./sandbox.ts";

/** Runs a command under the `workspace` section of a config, in new folders unless others are given. */
export function runWith(workspace, command, { isLocalStack = false, hidden = [], ...options } = {}) {
  const config = { folder: "/", sections: { workspace: { shell: true, timeout: "50s", ...workspace } } };
  const sandbox = new Sandbox({ ...parseWorkspaceSettings(config, {}), isLocalStack, hidden });
  const { signal } = new AbortController();
  return sandbox.run(command, { root: folderWith(), home: folderWith(), signal, ...options });
}
