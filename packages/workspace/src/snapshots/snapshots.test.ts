import { randomBytes } from "node:crypto";
import { existsSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import {
  applyToBranch,
  applyToFolder,
  breaksPins,
  Checkout,
  resolveInsideWorkspace,
  uploadFolder,
} from "../index.ts";
import { contentsOf, memoryBlobs, newRepository, sh } from "../workspace.fixtures.ts";

/** Uploads on one machine, runs a command on a second, and reads the changes on a third. */
async function travel(folder, command = "true") {
  const blobs = memoryBlobs();
  const [client, worker, reader] = await Promise.all([1, 2, 3].map(() => newRepository(blobs)));
  const id = await uploadFolder(client, folder);
  const uploaded = await worker.fetch(id);
  const checkout = await Checkout.create(worker, uploaded.tree);
  const [arrived, before] = [contentsOf(checkout.root), new Set(blobs.stored.keys())];
  sh(checkout.root, command);
  const { snapshot } = await worker.publish(await checkout.writeTree(), uploaded);
  const differences = await reader.readDifferences(await reader.fetch(id), await reader.fetch(snapshot.id));
  const added = [...blobs.stored].filter(([name]) => !before.has(name)).map(([, data]) => data);
  return {
    arrived,
    left: contentsOf(checkout.root),
    bytesAdded: Buffer.concat(added).length,
    apply: () => applyToFolder(reader, folder, differences),
    branch: (branch) => applyToBranch(reader, differences, { folder, branch, message: "Mend" }),
  };
}

test("every kind of file and change comes back byte for byte, whatever .gitattributes says", async () => {
  const folder = folderWith({
    ".gitattributes": "* text=auto eol=lf ident\n*.txt working-tree-encoding=UTF-16",
    "dos.txt": "$Id$\r\ntwo\r\n",
    "my notes/été \n*.md": "accents",
    "image.bin": Buffer.from([0, 255, 13, 10]),
    "was-folder/inner/a": "a",
    "was-file": "b",
    "to-link/c": "c",
    secret: "1",
  });
  sh(folder, "ln -s dos.txt link; ln -s /etc/passwd far; chmod 600 secret");
  const original = contentsOf(folder);
  const { arrived, left, apply } = await travel(
    folder,
    `printf 'three\\r\\n' >>dos.txt; mv 'my notes' 'à toi'; printf '\\0' >>image.bin; chmod +x secret; ln -sf image.bin link
     rm -r was-folder was-file to-link; echo f >was-folder; mkdir was-file; echo d >was-file/d; ln -s was-file to-link`,
  );
  expect([arrived, contentsOf(folder)]).toEqual([original, original]);
  await apply();
  expect(contentsOf(folder)).toEqual(left);
  expect(statSync(join(folder, "secret")).mode & 0o777).toBe(0o700);
  expect(await apply()).toEqual([]);
});

test("a name that is not UTF-8 travels too", async () => {
  const folder = folderWith();
  const repository = await newRepository();
  sh(folder, `echo x >"$(printf 'caf\\351')"`);
  const differences = await repository.readDifferences(
    await repository.fetch(),
    await repository.fetch(await uploadFolder(repository, folder)),
  );
  const target = folderWith();
  await applyToFolder(repository, target, differences);
  expect(sh(target, `cat "$(printf 'caf\\351')"`)).toBe("x\n");
});

describe("an upload", () => {
  test("leaves out what is ignored here or above, secrets and .git, and goes into a nested repository", async () => {
    const top = folderWith({
      ".gitignore": "built/",
      "app/.gitignore": "*.log\n!.env\n.tercet/\ntercet.yml",
      ...Object.fromEntries(
        [
          "kept",
          "a.log",
          "built/a",
          ".env",
          "sub/.env.local",
          "tercet.yaml",
          "tercet.yml",
          ".tercet/a",
          "one/a",
          "one/two/b",
        ].map((name) => [`app/${name}`, ""]),
      ),
    });
    sh(top, "git init -q; git init -q app/one; git init -q app/one/two");
    const { arrived } = await travel(join(top, "app"));
    expect(Object.keys(arrived)).toEqual([".gitignore", "kept", "one/a", "one/two/b"]);
    expect(Object.keys((await travel(folderWith())).arrived)).toEqual([]);
  });

  test("of a folder that is itself ignored has its files", async () => {
    const top = folderWith({ ".gitignore": "scratch/", "scratch/deep/a": "a" });
    sh(top, "git init -q");
    expect((await travel(join(top, "scratch"))).arrived).toEqual({ "deep/a": "a" });
    expect((await travel(join(top, "scratch/deep"))).arrived).toEqual({ a: "a" });
  });

  test("of one folder is one snapshot, however large, and is refused over the limit", async () => {
    const folder = folderWith({ large: randomBytes(9_000_000) });
    const blobs = memoryBlobs();
    const ids = await Promise.all([1, 2].map(async () => uploadFolder(await newRepository(blobs), folder)));
    expect([ids[0], blobs.stored.size]).toEqual([ids[1], 3]);
    await (await newRepository(blobs)).fetch(ids[0]);
    truncateSync(join(folder, "large"), 2 ** 30 + 1);
    await expect(uploadFolder(await newRepository(), folder)).rejects.toThrow("over the limit of 1 GiB");
  });
});

test("a checkpoint stores only the change", async () => {
  const files = Array.from({ length: 200 }, (_, n) => [`f${n}`, String(n)]);
  const folder = folderWith({ ...Object.fromEntries(files), large: randomBytes(200_000) });
  expect((await travel(folder, "echo more >>large")).bytesAdded).toBeLessThan(1_000);
});

test("a repository that a command makes is captured as files, and its config is never obeyed", async () => {
  const mark = join(folderWith(), "obeyed");
  const repository = await newRepository();
  const checkout = await Checkout.create(repository, (await repository.fetch()).tree);
  sh(
    checkout.root,
    `git init -q sub; cd sub; echo a >a; git add a; git -c user.name=t -c user.email=t@t commit -qm a
     git config core.fsmonitor 'touch ${mark}'`,
  );
  await checkout.writeTree();
  const copy = await Checkout.create(repository, await checkout.writeTree());
  expect([contentsOf(copy.root), existsSync(mark)]).toEqual([{ "sub/a": "a\n" }, false]);
});

describe("apply", () => {
  test.each([
    ["an edit", "echo mine >a", "a"],
    ["a deletion", "rm a", "a"],
    ["a new file", "echo mine >new", "new"],
    ["an edit to what is to be deleted", "echo mine >gone", "gone"],
    ["a link in place of a folder", "mv dir real; ln -s real dir", "dir"],
  ])("writes nothing over %s", async (_name, usersChange, path) => {
    const folder = folderWith({ a: "a", gone: "g", "dir/b": "b", other: "o" });
    const { apply } = await travel(folder, "echo A >a; echo N >new; rm gone; echo B >dir/b");
    sh(folder, usersChange);
    const before = contentsOf(folder);
    await expect(apply()).rejects.toThrow(new RegExp(`from the upload:\\n\\W*${path}\\n`));
    expect(contentsOf(folder)).toEqual(before);
  });

  test("onto a branch commits as the user's git would, and touches nothing else", async () => {
    const top = folderWith({ "app/a.txt": "one\r\n", "app/b": "b", elsewhere: "e" });
    const commit = "git add -A; git -c user.name=t -c user.email=t@t commit -qm next";
    sh(top, `git init -q; git config core.autocrlf true; ${commit}`);
    const { branch } = await travel(join(top, "app"), "printf 'two\\r\\n' >>a.txt; rm b");
    await branch("mend");
    expect(sh(top, "git show mend:app/a.txt; git diff --name-status HEAD mend; git status --short")).toBe(
      "one\ntwo\nM\tapp/a.txt\nD\tapp/b\n",
    );
    await expect(branch("mend")).rejects.toThrow("exists");
    await expect(branch("a..b")).rejects.toThrow("not a name");
    sh(top, `echo later >app/a.txt; ${commit}`);
    await expect(branch("again")).rejects.toThrow(/as they were uploaded:\n\W*a.txt/);
  });
});

test.each(["mkdir notes; touch notes/mine", "touch lib"])(
  "a branch does not drop what %s committed",
  async (change) => {
    const folder = folderWith();
    const { branch } = await travel(folder, "mkdir lib; touch notes lib/new");
    sh(folder, `git init -q; ${change}; git add -A; git -c user.name=t -c user.email=t@t commit -qm mine`);
    await expect(branch("mend")).rejects.toThrow("No branch was made");
  },
);

test("a path cannot leave the workspace", async () => {
  const root = folderWith({ "dir/a": "a" });
  sh(root, "ln -s .. up; ln -s dir near; ln -s ../absent dangling");
  for (const path of [
    "../x",
    "dir/../../x",
    "/etc/passwd",
    "up/x",
    "up",
    "dangling",
    "dir/.git/config",
    "/workspace/../x",
  ])
    await expect(resolveInsideWorkspace(root, path), path).rejects.toThrow(/outside|no file|no part/);
  expect(await resolveInsideWorkspace(root, "/workspace/near/new/b")).toBe(join(root, "dir/new/b"));
});

test("a pin is a file, a folder or a glob, and lets files be added", () => {
  const isPinned = breaksPins({ pinned: ["./test/", "**/*.snap", "app/[id]/(a).js"] });
  const paths = ["test/a/.b", "x/y.snap", "app/[id]/(a).js", "tests/a", "src/test"];
  expect(paths.filter((path) => isPinned({ path, change: "deleted" }))).toEqual(paths.slice(0, 3));
  expect(isPinned({ path: "test/new", change: "added" })).toBe(false);
});
