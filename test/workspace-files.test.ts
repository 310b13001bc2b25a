import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";
import { calling, callStep, done, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({ config: { mcpServers: {}, workspace: { shell: true } } });

const runOn = async (workspace, goal) => stack.client.wait(await stack.client.submit(goal, { workspace }));

/** The model makes these calls in one turn. */
function scriptCalls(calls, files_changed) {
  const turn = { calls: calls.flatMap(([tool, args]) => calling(`workspace__${tool}`, args).calls) };
  stack.script({
    executor: (request) => (exchangesOf(request).length === 0 ? turn : done("Done", { files_changed })),
  });
}

const resultsShown = () =>
  stack
    .requestsTo("executor")
    .at(-1)
    .messages.at(-1)
    .content.map(({ content }) => content);

test("models see line numbers, and programs and criteria see the file's own text", async () => {
  const criteria = [
    { name: "spans lines", type: "contains_text", source: "tool_results", expected: "one\ntwo" },
  ];
  scriptCalls([["read", { path: "a" }]], []);
  const run = await runOn(
    folderWith({ a: "one\ntwo\n" }),
    goalOf(modelStep("model", { criteria }), callStep("program", "workspace__read", { path: "a" })),
  );
  expect([run.status, run.steps[1].output]).toEqual(["succeeded", "one\ntwo\n"]);
  expect(exchangesOf(stack.requestsTo("executor").at(-1))[0].text).toBe("1→one\n2→two\n");
  expect(sectionOf(stack.requestsTo("critic")[0], "calls")[0].result).toBe("1→one\n2→two\n");
});

test("committed files are kept though ignored, and the model is told of every file that is not kept", async (context) => {
  need("bwrap", context);
  const folder = folderWith({ ".gitignore": "dist/\n*.log\n", "dist/a": "old", ".env.example": "A=\n" });
  sh(folder, "git init -q; git add -Af");
  const notice = "[Left out: 10 of 20 characters.]";
  const callsAndResults = [
    ["shell", { command: "rm -r dist" }, "deleted dist/a"],
    ["shell", { command: "mkdir dist; printf new | tee dist/a dist/b" }, "will not be kept: dist/b."],
    ["write", { path: "a.log", content: "" }, "will NOT be kept"],
    ["write", { path: "dist/a", content: "new" }, "already had this content"],
    ["edit", { path: ".env.example", old_text: "A", new_text: "B" }, "Edited"],
    ["write", { path: ".env", content: "" }, "never written to the user's folder: .env."],
    ["shell", { command: `rm .env; ! grep -rF '${notice}' .` }, "deleted .env"],
    ["shell", { command: `echo '${notice}' >dist/a` }, "changes were dropped"],
    ["diff", {}, "+new"],
  ];
  scriptCalls(callsAndResults, ["dist/a", ".env.example"]);
  const run = await runOn(folder, goalOf(modelStep("a")));
  expect(resultsShown()).toEqual(callsAndResults.map(([, , result]) => expect.stringContaining(result)));
  await stack.client.apply(run.run_id);
  expect(contentsOf(folder)).toEqual({
    ".gitignore": "dist/\n*.log\n",
    "dist/a": "new",
    ".env.example": "B=\n",
  });
});

test("a model that has read only a part of a file cannot write that part over the whole", async () => {
  const long = Array.from({ length: 2_000 }, (_, index) => `This is the line ${index + 1}\n`).join("");
  const write = (path) => ["write", { path, content: "one\n" }];
  const calls = [
    ["read", { path: "long" }],
    write("long"),
    ["read", { path: "short", lines: 1 }],
    write("./short"),
    ["read", { path: "short", first_line: 2 }],
    write("short"),
    write("unread"),
  ];
  stack.script({
    executor(request) {
      const exchanges = exchangesOf(request);
      const next = calls[exchanges.length];
      if (next) return calling(`workspace__${next[0]}`, next[1]);
      const [, source, offset] = JSON.stringify(request.messages).match(
        /source \\"(\w+)\\" and offset (\d+)/,
      );
      const rest = [
        calling("tercet__read_more", { source, offset: Number(offset) }),
        calling("workspace__write", write("long")[1]),
      ];
      return (
        rest[exchanges.length - calls.length] ?? done("Done", { files_changed: ["long", "short", "unread"] })
      );
    },
  });
  await runOn(folderWith({ long, short: "one\ntwo\nthree\n", unread: "two\n" }), goalOf(modelStep("a")));
  const writes = exchangesOf(stack.requestsTo("executor").at(-1)).filter(
    ({ tool }) => tool === "workspace__write",
  );
  expect(writes.map(({ text }) => text)).toEqual([
    expect.stringContaining("that you have not seen"),
    expect.stringContaining("2 lines that you have not seen, from line 2 to line 3"),
    ...["short", "unread", "long"].map((path) => `Wrote ${path}.`),
  ]);
});
