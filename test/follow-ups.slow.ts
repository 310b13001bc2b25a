import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { afterCalling, draftStep, planOf } from "./support/script.ts";
import { carryOn, gate, useSteeringStack } from "./support/steering.ts";
import { working } from "./support/workspace-steps.ts";

const { stack, paid, expectToReplay } = useSteeringStack();

describe("a follow-up", () => {
  test("starts once for two messages at once, and does not repeat the first run's write unasked", async () => {
    const other = await stack.serve("orchestrator");
    const planning = gate();
    const pay = (request) => afterCalling(request, ["bank__pay", { order: "again", amount: 9 }]);
    stack.script({ executor: pay });
    const first = await stack.run("Pay it");
    stack.script({ executor: pay, planner: () => planning.pass().then(() => planOf(draftStep("more"))) });
    const ids = await Promise.all(["One", "Two"].map((text) => stack.client.tell(first.run_id, text)));
    planning.open();
    await other.stop();

    const next = await stack.client.wait(ids[0]);
    expect(ids[1]).toBe(ids[0]);
    expect(next).toMatchObject({ continues: first.run_id, goal: "Pay it", requests: [{ cause: "repeat" }] });
    expect([next.messages.map(({ text }) => text).sort(), paid("again")]).toEqual([
      ["One", "Two"],
      ["pay 9"],
    ]);
    expect(sectionOf(stack.requestsTo("planner").at(-1), "kept_steps")).toMatchObject([
      { output: "Receipt for again" },
    ]);
    expect((await stack.client.show(first.run_id)).continued_as).toBe(next.run_id);
    await stack.answer(next, "done");
    await expectToReplay(next.run_id);
  });

  test("has the files of the whole chain, also for a folder to which the first run was applied", async () => {
    const folder = folderWith({ "a.txt": "0", "b.txt": "0" });
    const writing = (files) => (request) =>
      working(
        request,
        Object.entries(files).map(([path, content]) => ["write", { path, content }]),
        Object.keys(files),
      );
    stack.script({ executor: writing({ "a.txt": "1", "b.txt": "1", "c.txt": "1" }) });
    const first = await stack.client.wait(await stack.client.submit("Edit", { workspace: folder }));
    await stack.client.apply(first.run_id);

    stack.script({
      planner: () => planOf(draftStep("more")),
      executor: writing({ "a.txt": "2", "b.txt": "0" }),
    });
    const told = await stack.cli(["tell", first.run_id, "Change a again, and put b back"]);
    expect([told.code, told.stderr]).toEqual([0, expect.stringContaining("continues it")]);
    expect((await stack.client.diff(first.run_id)).changed.map(({ path }) => path)).toEqual([
      "a.txt",
      "c.txt",
    ]);
    expect((await stack.cli(["apply", first.run_id])).code).toBe(0);
    expect(contentsOf(folder)).toEqual({ "a.txt": "2", "b.txt": "0", "c.txt": "1" });
  });

  test("can be committed to a branch from a HEAD that has the first run's commit", async () => {
    const folder = folderWith({ base: "0" });
    const commit = "git add -A && git -c user.name=t -c user.email=t@example.test commit -qm c";
    sh(folder, `git init -q && git config user.name t && git config user.email t@example.test && ${commit}`);
    const edits =
      (...calls) =>
      (request) =>
        working(
          request,
          calls,
          calls.map(([, { path }]) => path),
        );
    const write = (path, content) => ["write", { path, content }];
    stack.script({ executor: edits(write("base", "1"), write("twice", "1"), write("once", "1")) });
    const first = await stack.client.wait(await stack.client.submit("Edit", { workspace: folder }));
    await stack.client.apply(first.run_id);
    sh(folder, commit);

    stack.script({
      planner: () => planOf(draftStep("more")),
      executor: edits(write("base", "0"), write("twice", "2")),
    });
    await stack.client.wait(await stack.client.tell(first.run_id, "Put base back"));
    const { changed, pull_request } = await stack.client.apply(first.run_id, { branch: "next" });
    expect(changed.map(({ path }) => path)).toEqual(["base", "twice"]);
    expect(pull_request.body).not.toContain("other versions");
    expect(String(sh(folder, "git show next:base next:once next:twice"))).toBe("012");
  });

  test("by a retry with text does not make a runbook's call unasked", async () => {
    const { run_id } = await stack.run({
      goal: "Pay",
      blueprint: "runbook",
      input: { order: "text", amount: 2 },
    });
    await stack.client.cancel(run_id);
    const retried = await stack.client.wait(await stack.client.retry(run_id, { text: "Do not pay" }));
    expect(retried.requests.map(({ cause }) => cause)).toEqual(["message"]);
    await stack.client.cancel(retried.run_id);
  });

  test("by a retry with text carries on from the last checkpoint, and knows why the run was cancelled", async () => {
    const stuck = gate();
    const edits = ["a", "b", "c"].map((path) => ["write", { path, content: path }]);
    stack.script({
      executor: (request) => (exchangesOf(request).length < 3 ? working(request, edits) : stuck.pass()),
    });
    const runId = await stack.client.submit("Edit", { workspace: folderWith({ keep: "" }) });
    await stuck.reached;
    await stack.client.cancel(runId, { text: "Use tabs" });

    stack.script({
      planner: () => carryOn,
      executor: (request) => working(request, [["write", { path: "d", content: "d" }]], ["d"]),
    });
    const retried = await stack.cli(["retry", runId, "--text", "Add d too", "--json"]);
    stuck.open();
    expect(JSON.parse(retried.stdout)).toMatchObject({
      status: "succeeded",
      files_changed: ["a", "b", "c", "d"],
    });
    const [opening] = stack.requestsTo("executor");
    expect(sectionOf(opening, "workspace").already_changed).toHaveLength(3);
    expect(JSON.stringify(opening.messages)).toMatch(/Use tabs.*Add d too/);
  });
});
