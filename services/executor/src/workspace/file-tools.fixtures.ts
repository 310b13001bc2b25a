import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Redactor } from "@tercet/config";
import { Checkout, uploadFolder } from "@tercet/workspace";
import { newRepository } from "../../../../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "../../../../test/support/files.ts";
import { FILE_TOOLS } from "./file-tools.ts";

/** The file tools on a working copy of these files. */
export async function openWorkspace(files, secrets = []) {
  const repository = await newRepository();
  const { tree: acceptedTree } = await repository.fetch(await uploadFolder(repository, folderWith(files)));
  const checkout = await Checkout.create(repository, acceptedTree);
  const { root } = checkout;
  const context = {
    root,
    acceptedTree,
    repository,
    journalEntries: [],
    redactor: new Redactor(new Map(secrets)),
    signal: new AbortController().signal,
  };
  return {
    root,
    run: async (tool, args = {}) =>
      FILE_TOOLS[tool].run(args, {
        ...context,
        tree: tool === "diff" ? await checkout.writeTree() : acceptedTree,
      }),
    bytesOf: (path) => readFileSync(join(root, path)),
  };
}
