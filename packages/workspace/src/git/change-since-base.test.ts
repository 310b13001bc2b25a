import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { COMMIT, repositoryWith } from "../../../../test/support/repositories.ts";
import { sh } from "../workspace.fixtures.ts";
import { readChangeSinceBase } from "./change-since-base.ts";

const read = (folder, ref = "main") => readChangeSinceBase(folder, ref, { maxBytes: 1e6 });

/** The branch `work` is checked out, and `main` has moved on since they parted. */
function forkedRepository() {
  const folder = repositoryWith({
    "app/a": "a\n",
    "app/b": "b\n",
    "app/.env": "OLD=secret\n",
    ".gitignore": "*.log\n",
  });
  sh(
    folder,
    `git branch work; echo theirs >app/theirs; ${COMMIT}; git checkout -q work; echo committed >app/a; ${COMMIT}`,
  );
  return folder;
}

test("the change runs from the merge base to the working files, has no secret file, and cannot hide itself", async () => {
  const folder = forkedRepository();
  sh(
    folder,
    "echo '* -diff' >.gitattributes; git add .; cd app; echo edited >b; echo new >é; echo x >x.log; echo NEW=secret >.env",
  );
  const listGitFiles = () => sh(folder, "find .git -type f -exec cksum {} + | sort");
  const before = listGitFiles();
  const { patch, withheld } = await read(join(folder, "app"));
  expect(patch.match(/^\+.*/gm)).toEqual(["+++ b/a", "+committed", "+++ b/b", "+edited", "+++ b/é", "+new"]);
  expect([withheld, patch]).toEqual([[".env"], expect.not.stringMatching(/secret|theirs/)]);
  expect(await read(folder)).toEqual({ withheld: ["app/.env"], patch: expect.stringContaining("+* -diff") });
  expect(listGitFiles()).toBe(before);
});

test("a template is shown only as it was committed", async () => {
  const folder = forkedRepository();
  sh(folder, `echo KEY= >.env.example; ${COMMIT}`);
  expect((await read(folder)).patch).toContain("+KEY=");
  sh(folder, "echo KEY=secret >.env.example");
  expect(await read(folder)).toEqual({
    withheld: [".env.example"],
    patch: expect.not.stringContaining("secret"),
  });
});

test("a base that cannot be found is explained", async () => {
  const [folder, clone] = [forkedRepository(), folderWith()];
  await expect(read(clone)).rejects.toThrow("not in a git repository");
  for (const ref of ["mian", "--all", ""])
    await expect(read(folder, ref)).rejects.toThrow("is not a branch, tag or commit");
  sh(clone, `git clone -q --depth 1 --no-single-branch file://${folder} .`);
  await expect(read(clone, "origin/main")).rejects.toThrow(/no commit in common.*shallow/);
});
