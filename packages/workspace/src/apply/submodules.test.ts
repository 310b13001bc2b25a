import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMIT, repositoryWith } from "../../../../test/support/repositories.ts";
import { applyToBranch, Checkout, requireNewBranch, uploadFolder } from "../index.ts";
import { newRepository, sh } from "../workspace.fixtures.ts";

const SUBMODULE = "git -c protocol.file.allow=always submodule -q";

/** A repository with the submodule app/lib, which has the submodule deep, and a change to all three. */
async function changeEveryLevel() {
  const library = repositoryWith({ b: "b\n" });
  sh(library, `${SUBMODULE} add ${repositoryWith({ c: "c\n" })} deep; ${COMMIT}`);
  const top = repositoryWith({ "app/a": "a\n" });
  sh(top, `${SUBMODULE} add ${library} app/lib; ${SUBMODULE} update --init --recursive; ${COMMIT}`);
  const [repository, folder] = [await newRepository(), join(top, "app")];
  const uploaded = await repository.fetch(await uploadFolder(repository, folder));
  const checkout = await Checkout.create(repository, uploaded.tree);
  sh(checkout.root, "echo A >a; echo B >lib/b; echo C >lib/deep/c");
  const differences = await repository.readDifferences(uploaded, { tree: await checkout.writeTree() });
  return {
    top,
    apply: () => applyToBranch(repository, differences, { folder, branch: "mend", message: "Mend" }),
    branches: () => sh(top, "for at in . app/lib app/lib/deep; do git -C $at branch --list mend; done"),
  };
}

test("an edit in a submodule is committed there, and the outer commit points to it", async () => {
  const { top, apply } = await changeEveryLevel();
  sh(top, "git config user.name Ada; git config user.email ada@example.com");
  const { commits } = await apply();
  expect(commits.map(({ repository }) => repository)).toEqual([`${top}/app/lib/deep`, `${top}/app/lib`, top]);
  expect(sh(top, "git status --short; git -C app/lib log -1 --format=%an mend")).toBe("Ada\n");
  sh(top, `git checkout -q mend; ${SUBMODULE} update --recursive --no-fetch`);
  expect(sh(top, "cat app/a app/lib/b app/lib/deep/c")).toBe("A\nB\nC\n");
});

test.each([
  ["the outer branch cannot be stored", "touch .git/refs/heads/mend.lock", "No branch was made"],
  ["a submodule has a branch in the way", "git -C app/lib branch mend/old", "mend/old exists"],
  [
    "a submodule's file has moved on",
    `cd app/lib; echo mine >b; ${COMMIT}; cd ..; ${COMMIT}`,
    /uploaded:\n\W*lib\/b/,
  ],
  [
    "a submodule is not checked out",
    "git submodule -q deinit -f app/lib; mkdir app/lib/deep",
    "submodule update",
  ],
])("no repository gets a branch if %s", async (_name, command, message) => {
  const { top, apply, branches } = await changeEveryLevel();
  sh(top, command);
  await expect(apply()).rejects.toThrow(message);
  expect(branches()).toBe("");
});

test.each(["HEAD", "", "-f", "main", "main/more"])("%j cannot be a new branch", async (branch) => {
  await expect(requireNewBranch(repositoryWith({ a: "a" }), branch)).rejects.toThrow(
    /not a name|main exists/,
  );
});
