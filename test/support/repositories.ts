import { exchangesOf } from "@tercet/scripted-model";
import { sh } from "../../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./files.ts";
import { calling, done } from "./script.ts";

export const COMMIT = "git add -A; git -c user.name=t -c user.email=t@t commit -qm next";

/** A git repository on the branch `main`, with these files in its one commit. */
export function repositoryWith(files) {
  const folder = folderWith(files);
  sh(folder, `git init -q -b main; ${COMMIT}`);
  return folder;
}

/** An executor that writes these files, one a turn, and then gives this output. */
export const writing = (files, output) => (request) => {
  const [path, content] = Object.entries(files)[exchangesOf(request).length] ?? [];
  return path
    ? calling("workspace__write", { path, content })
    : done(output, { files_changed: Object.keys(files) });
};
