import { shortenText } from "@tercet/model";
import { expect, test } from "vitest";
import { sh } from "../../../../packages/workspace/src/workspace.fixtures.ts";
import { openWorkspace } from "./file-tools.fixtures.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const SAVED_AS = {
  marked: (text) => Buffer.from(`\uFEFF${text}`),
  crlf: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  utf16le: (text) => utf16(text.replaceAll("\n", "\r\n")),
  utf16be: (text) => utf16(text).swap16(),
};

test("every tool reads a file however it was saved, and a whole-file write saves it the same way", async () => {
  const saved = Object.entries(SAVED_AS);
  const { run, bytesOf } = await openWorkspace(
    Object.fromEntries(saved.map(([path, save]) => [path, save("été\nend\n")])),
  );
  expect((await run("search", { pattern: "^été$" })).text).toBe(
    "crlf:1:été\nmarked:1:été\nutf16be:1:été\nutf16le:1:été",
  );
  for (const [path, save] of saved) {
    expect((await run("read", { path })).text).toMatch(/^1→été\r?\n2→end\r?\n$/);
    await run("write", { path, content: "été\nnew\nend\nmore\n" });
    expect(bytesOf(path), path).toEqual(save("été\nnew\nend\nmore\n"));
  }
  expect((await run("diff")).text.match(/^[+-].*/gm)).toEqual(saved.flatMap(() => ["+new", "+more"]));
  await run("write", { path: "marked", content: "\uFEFFonce" });
  await run("write", { path: "utf16le", content: "plain\n", verbatim: true });
  expect([bytesOf("marked"), bytesOf("utf16le")].map(String)).toEqual(["\uFEFFonce", "plain\n"]);
});

test.each([
  ["Latin-1", Buffer.from("total été\n", "latin1")],
  ["UTF-8 with a stray byte", Buffer.concat([Buffer.from("total été"), Buffer.from([0xe9, 10])])],
  ["UTF-16 with no mark", Buffer.from("total été\n", "utf16le")],
])("every tool reports %s, and none changes it", async (_name, bytes) => {
  const { run, bytesOf, root } = await openWorkspace({ "a.txt": bytes });
  for (const tool of ["read", "edit", "write"])
    await expect(
      run(tool, { path: "a.txt", old_text: "t", new_text: "x", all: true, content: "x" }),
    ).rejects.toThrow("not UTF-8");
  expect(bytesOf("a.txt")).toEqual(bytes);
  expect((await run("search", { pattern: "é" })).note).toMatch(/(not UTF-8|cannot be decoded).*a\.txt/);
  sh(root, "echo more >>a.txt");
  expect((await run("diff")).text).toBe(
    "=== modified a.txt\nThe old version is binary, or text that is not UTF-8.",
  );
});

test("a read numbers the lines as the file has them, even after a secret that spans lines", async () => {
  const { run, root } = await openWorkspace({ a: "one\nkey=top\nmiddle\nbottom;\nfive", empty: "" }, [
    ["top\nmiddle\nbottom", "KEY"],
  ]);
  expect(await run("read", { path: "a", first_line: 3 })).toEqual({
    text: "3→[secret KEY]\n4→[secret KEY];\n5→five",
    structured: "[secret KEY]\n[secret KEY];\nfive",
    note: "The file has 5 lines.",
  });
  expect(await run("read", { path: "empty" })).toMatchObject({ text: "", structured: "" });
  await expect(run("read", { path: "a", first_line: 6 })).rejects.toThrow("has 5 lines");
  sh(root, "cp a b");
  expect((await run("diff")).text).toContain("+key=[secret KEY]\n+[secret KEY]\n+[secret KEY];\n");
});

test("an excerpt or numbered lines are not written back, unless the workspace has such words", async () => {
  const long = "a line\n".repeat(100);
  const quoting = "1→It says [Left out: 5 of 9 items.]\n";
  const { run, bytesOf } = await openWorkspace({ long, quoting });
  const content = shortenText(long, 200);
  const numbered = (await run("read", { path: "long" })).text;
  for (const path of ["long", "new"]) {
    await expect(run("write", { path, content })).rejects.toThrow("a notice from Tercet");
    await expect(run("write", { path, content: numbered })).rejects.toThrow("line numbers");
  }
  const edit = { path: "long", old_text: long };
  await expect(run("edit", { ...edit, new_text: content })).rejects.toThrow("a notice from Tercet");
  await expect(run("edit", { ...edit, new_text: "1→b\n" })).rejects.toThrow("line numbers");
  await expect(run("edit", { path: "long", old_text: "1→a line", new_text: "b" })).rejects.toThrow(
    "line numbers",
  );
  expect(String(bytesOf("long"))).toBe(long);

  await run("write", { path: "quoting", content: `${quoting}2→More\n` });
  await run("write", { path: "moved", content: "[Left out: 5 of 9 items.] [Left out: the appendix]" });
  await run("write", { path: "table.tsv", content: "1\ta\n2\tb\n" });
  await run("edit", { ...edit, new_text: content, verbatim: true });
  expect(String(bytesOf("long"))).toBe(content);
});

test("the diff has every kind of change, or those under one path", async () => {
  const { run, root } = await openWorkspace({ "src/a": "one\ntwo\n", "src2/gone": "g\n", tool: "t\n" });
  expect((await run("diff")).text).toBe("This step has changed no file.");
  sh(root, "echo three >>src/a; rm src2/gone; chmod +x tool; ln -s tool link");
  const ofSource = "=== modified src/a\n@@ -1,2 +1,3 @@\n one\n two\n+three";
  expect((await run("diff", { path: "./src/" })).text).toBe(ofSource);
  expect((await run("diff")).text.match(/^(===|-).*/gm)).toEqual([
    "=== added link, now a symbolic link",
    "=== modified src/a",
    "=== deleted src2/gone",
    "-g",
    "=== modified tool, now an executable file",
  ]);
  await expect(run("diff", { path: "../x" })).rejects.toThrow("outside the workspace");
});
