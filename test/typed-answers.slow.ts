import { RunFailedError } from "@tercet/client";
import { sectionOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { descriptionIn, done, draftStep, goalOf, planOf } from "./support/script.ts";
import { useSteeringStack, waitStep } from "./support/steering.ts";

const { stack, until } = useSteeringStack();

describe("a typed answer", () => {
  const output = z.object({ refunded: z.number(), note: z.string().default("none") });

  test("is mended by the step that gave it, and comes back parsed", async () => {
    stack.script({
      executor: (request) => done(sectionOf(request, "feedback") ? '{"refunded": 5}' : "I refunded five."),
    });
    expect(await stack.client.run("Refund it", { output })).toEqual({ refunded: 5, note: "none" });
    expect(sectionOf(stack.requestsTo("planner")[0], "result_schemas")).toMatchObject([
      { required: ["refunded"] },
    ]);
  });

  test("is still given by the step that a revision leaves unchanged, beside a new one", async () => {
    const wait = { ...draftStep("scan"), criteria: [], wait: "1d", wait_for_signal: "scan" };
    stack.script({
      planner: (request) =>
        sectionOf(request, "new_messages")
          ? { answer: { ...planOf(draftStep("email")).answer, unchanged_steps: ["scan", "settle"] } }
          : planOf(wait, { ...draftStep("settle"), depends_on: ["scan"] }),
      executor: (request) => done(`{"refunded": ${descriptionIn(request).includes("settle") ? 5 : 0}}`),
    });
    const runId = await stack.client.submit({
      goal: "Refund it",
      output: z.toJSONSchema(output, { io: "input" }),
    });
    await until(runId, ({ status }) => status === "sleeping");
    await stack.client.tell(runId, "Email them now");
    await until(runId, ({ revision }) => revision === 2);
    await stack.client.signal(runId, "scan");
    expect((await stack.client.wait(runId)).result).toEqual({ refunded: 5 });
    const reviewed = sectionOf(stack.requestsTo("final_review").at(-1), "steps");
    expect(reviewed.map(({ id, depends_on }) => [id, depends_on])).toEqual([
      ["scan", []],
      ["email", []],
      ["settle", ["scan"]],
    ]);
  });

  test("throws if the run does not succeed, or the schema cannot be used", async () => {
    const failing = stack.client.run(
      { ...goalOf(waitStep("w", { for: "1d" })), limits: { deadline: "1ms" } },
      { output },
    );
    await expect(failing).rejects.toSatisfy(
      (error) => error instanceof RunFailedError && error.run.status === "failed",
    );
    await expect(stack.client.run("When?", { output: z.date() })).rejects.toThrow(
      "something that JSON can hold",
    );
    await expect(stack.client.submit({ goal: "g", output: { type: "nothing" } })).rejects.toThrow(
      "output is not a valid JSON Schema",
    );
  });

  test("is what tercet run prints", async () => {
    stack.script({ executor: () => done('{"text": "hi"}') });
    const { stdout } = await stack.cli(["run", "Greet", "--output", '{"type": "object"}']);
    expect(JSON.parse(stdout)).toEqual({ text: "hi" });
  });
});
