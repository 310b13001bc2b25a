import { askerOf, exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { batchGoal, GROUPINGS, retailRoles, retailServer, ticketGoal } from "./support/retail.ts";
import { done, draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  config: {
    mcpServers: { shop: retailServer() },
    blueprints: { default: { executor: { instructions: "Sign every reply as The Shop." } } },
  },
});
const roles = retailRoles(GROUPINGS["several reads a turn"]);
const usageOf = (request) => stack.model.usageOf(request);
const inputOf = (request) => {
  const usage = usageOf(request);
  return usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
};

test("a second run pays in full only for what is its own, and shares nothing that is", async () => {
  stack.script(roles);
  await stack.run(ticketGoal(71));
  stack.script(roles);
  const run = await stack.run(ticketGoal(72));
  expect(run.status).toBe("succeeded");

  for (const role of ["planner", "executor", "write_check", "critic"]) {
    const [request] = stack.requestsTo(role);
    const [preamble, own] = request.messages[0].content;
    expect(preamble.text).toContain("# Support policy");
    expect(inputOf(request) - usageOf(request).cache_read_input_tokens, role).toBe(
      Math.ceil(own.text.length / 4),
    );
    expect(own.text).toContain("customer72");
    expect(own.text).not.toMatch(/# Support policy|<catalogue>|Sign every reply/);
  }
  expect(sectionOf(stack.requestsTo("write_check")[0], "executor_instructions")).toContain(
    "Sign every reply",
  );
});

test("a turn of many calls does not lose the conversation before it", async () => {
  const many = Array.from({ length: 15 }, (_, n) => ({
    tool: "shop__get_order",
    arguments: { order_id: `#W${n}1` },
  }));
  stack.script({
    executor: (request) => (exchangesOf(request).length === 0 ? { calls: many } : done("Read")),
  });
  await stack.run(goalOf(modelStep("many")));
  const [first, second] = stack.requestsTo("executor");
  expect(usageOf(second).cache_read_input_tokens).toBe(inputOf(first));
});

test("a role is given the rules that can apply, and a second attempt still reads its tools from the cache", async () => {
  let verdicts = 0;
  stack.script({
    ...roles,
    executor: (request) =>
      exchangesOf(request).length === 0
        ? { calls: [{ tool: "shop__get_customer", arguments: { customer_id: "customer_73" } }] }
        : done(`Attempt ${verdicts}`),
    critic(request) {
      const { answer } = roles.critic(request);
      return { answer: { ...answer, verdict: ["retry", "escalate"][verdicts++] ?? "accept" } };
    },
    planner(request) {
      const { answer } = roles.planner(request);
      const steps = answer.steps.map((step) => ({
        ...step,
        description: `${step.description} (${verdicts})`,
      }));
      return { answer: { ...answer, steps } };
    },
  });
  expect((await stack.run(ticketGoal(73))).status).toBe("succeeded");
  const have = (role, words) => stack.requestsTo(role).map(({ system }) => system[0].text.includes(words));
  expect(have("planner", "# Revising")).toEqual([false, true]);
  expect(have("executor", "- <feedback>").slice(0, 4)).toEqual([false, false, true, true]);
  expect(usageOf(stack.requestsTo("executor")[2]).cache_read_input_tokens).toBeGreaterThan(1_024);
  for (const request of stack.model.requests)
    expect(request.system[0].text, askerOf(request)).not.toMatch(/workspace__|<diff>|\0|\n{3}/);
});

test("a run with a workspace and checks is given the rules about them", async () => {
  stack.script({ planner: () => planOf(draftStep("a"), draftStep("b")) });
  const goal = { goal: "Look", checks: [{ name: "said", type: "output_exists" }] };
  const workspace = folderWith({ "index.html": "<p>Hello</p>" });
  const run = await stack.client.wait(await stack.client.submit(goal, { workspace }));
  expect(run.status).toBe("succeeded");
  for (const [role, ...rules] of [
    ["planner", "# The workspace", "| command |", "<final_checks> are", '"changed_by_kept_steps"'],
    ["executor", "- <workspace>", "- <final_checks>", "web page", "a wrong one rejects the step"],
    ["critic", "- <changed_files> and <diff>", "web page"],
    ["final_review", "- <changed_files> and <diff>", "- <checks>", "web page"],
  ])
    for (const rule of rules) expect(stack.requestsTo(role)[0].system[0].text).toContain(rule);
});

test("the final review of a batch has each item's output and writes, and no excerpts of its calls", async () => {
  stack.script(roles);
  expect((await stack.run(batchGoal([74, 75]))).status).toBe("succeeded");
  const [review] = stack.requestsTo("final_review");
  expect(sectionOf(review, "steps")).toMatchObject([{ output: { length: 2 }, evidence: [] }]);
  expect(sectionOf(review, "writes_made")).toHaveLength(4);
});
