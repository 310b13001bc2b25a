import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { applyToFolder, Checkout, isNeverUploaded, uploadCommit, uploadFolder } from "../index.ts";
import { contentsOf, newRepository, sh } from "../workspace.fixtures.ts";

const COMMIT = "git init -q; git add -Af; git -c user.name=t -c user.email=t@t commit -qm all";

const filesNamed = (...names) => Object.fromEntries(names.map((name) => [name, name]));

async function upload(folder) {
  const repository = await newRepository();
  const uploaded = await repository.fetch(await uploadFolder(repository, folder));
  const checkout = await Checkout.create(repository, uploaded.tree);
  const arrived = contentsOf(checkout.root);
  return { repository, uploaded, checkout, arrived, names: Object.keys(arrived).sort() };
}

test("committed files travel from a subfolder whatever ignores them, and their uncommitted neighbours do not", async () => {
  const committed = ["a.log", "above/a", "dist/é [1].js", "excluded", "personal"];
  const top = folderWith({
    ".gitignore": "above/",
    "app/.gitignore": "*.log\ndist/",
    ...filesNamed(...committed.map((name) => `app/${name}`), "elsewhere.log"),
  });
  sh(
    top,
    `${COMMIT}; echo 'excluded*' >.git/info/exclude; echo 'personal*' >.git/mine; git config core.excludesFile "$PWD/.git/mine"
     cd app; touch b.log above/b dist/b excluded2 personal2; echo edited >a.log`,
  );
  const { names, arrived } = await upload(join(top, "app"));
  expect([names, arrived["a.log"]]).toEqual([[".gitignore", ...committed], "edited\n"]);
  expect((await upload(join(top, "app/dist"))).names).toEqual(["é [1].js"]);
});

test("in a run on a subfolder, new files are ignored just as git ignores them in the whole repository", async () => {
  const rules = [
    ...[
      "\uFEFFnode_modules/",
      "# *.js",
      "*.log",
      "/top-only",
      "/apps/web/out/",
      "apps/*/gen",
      "apps/other/x",
    ],
    ...[
      "**/cache/*.bin",
      "apps/**/deep",
      "**/web/own",
      "é*",
      "apps/web/star/**",
      "apps/[!w]*/w",
      "apps/[!x]*/y",
      "apps/(a|web)/z",
    ],
  ];
  const top = folderWith({
    ".gitignore": rules.join("\r\n"),
    "apps/.gitignore": "!keep.log\nweb/near",
    "apps/web/.gitignore": "!also.log",
  });
  const made = [
    ...[
      "node_modules/.cache/r.json",
      "a.js",
      "a.log",
      "keep.log",
      "also.log",
      "top-only",
      "out/a",
      "src/out/a",
    ],
    ...["gen", "src/gen", "x", "cache/a.bin", "src/cache/a.bin", "deep", "src/deep", "own", "src/own", "éa"],
    ...["near", "src/near", "star/a", "w", "y", "z"],
  ];
  const make = made.map((name) => `mkdir -p "$(dirname ${name})"; touch ${name}`).join("; ");
  sh(top, COMMIT);
  const { checkout } = await upload(join(top, "apps/web"));
  sh(checkout.root, make);
  const keptByGit = sh(join(top, "apps/web"), `${make}; git ls-files --others --exclude-standard`);
  expect(await checkout.listNewFiles([])).toEqual(keptByGit.trim().split("\n"));
  await checkout.writeIgnoreList(["a.js"]);
  expect(await checkout.listNewFiles([])).toEqual(keptByGit.trim().split("\n").slice(1));
});

test("a .gitignore above the folder that is a link is not followed, as in git", async () => {
  const top = folderWith({ private: "b", "app/a": "" });
  sh(top, "git init -q; ln -s private .gitignore");
  expect((await upload(join(top, "app"))).repository.upload).not.toHaveProperty("ignore_rules");
});

test("a folder that its repository ignores as a whole keeps its new files in a run", async () => {
  const top = folderWith({ ".gitignore": "*", "scratch/a": "" });
  sh(top, "git init -q");
  const { checkout } = await upload(join(top, "scratch"));
  sh(checkout.root, "touch b");
  expect(await checkout.listNewFiles([])).toEqual(["b"]);
});

test("submodules and nested repositories say for themselves what is committed and what is ignored", async () => {
  const top = folderWith({
    ".gitignore": "*.log\nvendor/\nscratch/",
    ...filesNamed("vendor/lib/deep/d.log", "vendor/lib/a"),
  });
  sh(top, `(cd vendor/lib/deep; ${COMMIT}); (cd vendor/lib; ${COMMIT}); ${COMMIT}`);
  for (const nested of ["nested", "scratch"])
    sh(
      top,
      `mkdir ${nested}; cd ${nested}; touch n.log; ${COMMIT}; echo key >.git/info/exclude; touch key new.log`,
    );
  expect((await upload(top)).names).toEqual([
    ".gitignore",
    "nested/n.log",
    "vendor/lib/a",
    "vendor/lib/deep/d.log",
  ]);
});

test("a tracked file that is not on disk is not uploaded", async () => {
  const outside = folderWith({ "a.log": "private" });
  const folder = folderWith({
    ".gitignore": "*.log",
    ...filesNamed(
      "in/gone.log",
      "in/.env.example",
      "in/kept.log",
      "in/linked/a.log",
      "in/was/a.log",
      "out/a.log",
    ),
  });
  sh(
    folder,
    `${COMMIT}; git sparse-checkout set --cone --sparse-index in
     cd in; rm -r gone.log .env.example linked was; ln -s ${outside} linked; touch was`,
  );
  expect((await upload(folder)).names).toEqual([".gitignore", "in/kept.log", "in/linked", "in/was"]);
});

test("a repository that git cannot read is not uploaded without its committed files", async () => {
  const folder = folderWith({ a: "a" });
  sh(folder, `${COMMIT}; echo damaged >.git/index`);
  await expect(upload(folder)).rejects.toThrow(/cannot tell which files.*\n.*index/);
});

test("a fetched commit has its ignored files and its templates", async () => {
  const url = folderWith({ ".gitignore": "*.log\n.env*", ...filesNamed("a.log", ".env", ".env.example") });
  sh(url, COMMIT);
  const repository = await newRepository();
  const { snapshot } = await uploadCommit(repository, { url, ref: "HEAD" }, new AbortController().signal);
  const checkout = await Checkout.create(repository, (await repository.fetch(snapshot)).tree);
  expect(Object.keys(contentsOf(checkout.root))).toEqual([".env.example", ".gitignore", "a.log"]);
});

test("ignored files that are tracked last through checkpoints, and their changes are applied", async () => {
  const folder = folderWith({
    ".gitignore": "dist/\n.env*\n",
    ...filesNamed("dist/a", "dist/b", "dist/c", "src", ".env.example"),
  });
  sh(folder, COMMIT);
  const { repository, uploaded } = await upload(folder);
  let { tree } = uploaded;
  for (const command of [
    "echo src >>.gitignore; rm dist/b dist/c; printf + >>dist/a; printf + >>.env.example",
    "printf again >dist/b; printf + >>src; touch dist/new",
  ]) {
    const checkout = await Checkout.create(repository, tree);
    await checkout.trackDeletedFilesOf(uploaded.tree);
    sh(checkout.root, command);
    tree = await checkout.writeTree();
  }
  await applyToFolder(repository, folder, await repository.readDifferences(uploaded, { tree }));
  expect(contentsOf(folder)).toEqual({
    ".env.example": ".env.example+",
    ".gitignore": "dist/\n.env*\nsrc\n",
    "dist/a": "dist/a+",
    "dist/b": "again",
    src: "src+",
  });
});

test("of the .env files, only what git has of templates and test settings travels", async () => {
  const shared = [".env.example", ".env.local.sample", ".env.test", "api/.env.template"];
  const secret = [
    ".env",
    ".env.example.local",
    ".env.production",
    ".env.test.local",
    "api/.env/.env.example",
    "tercet.yaml",
  ];
  const folder = folderWith({ ...filesNamed(...shared, ...secret), ".env.dist": "A=\n" });
  sh(
    folder,
    `${COMMIT}; git update-index --assume-unchanged .env.test; printf 'A=\\r\\n' >.env.dist
     for name in .env.example .env.test .env.local .env.sample; do echo KEY=real >$name; done`,
  );
  expect((await upload(folder)).arrived).toEqual({ ...filesNamed(...shared), ".env.dist": "A=\r\n" });
  expect([...shared, ...secret].filter(isNeverUploaded)).toEqual(secret);
});
