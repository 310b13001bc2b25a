import { homedir } from "node:os";
import { join } from "node:path";
import { admitGoal, executorSettingsOf, modelsOf } from "@tercet/run";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { isToolListed } from "../../../run/src/blueprints/tool-access.ts";
import { loadConfig } from "../config-file.ts";
import { loadOrchestratorConfig } from "../sections/orchestrator-config.ts";

function read(config, files = {}, env = {}) {
  const folder = folderWith({ "tercet.yaml": config, ...files });
  return loadOrchestratorConfig(loadConfig({ TERCET_CONFIG: join(folder, "tercet.yaml") }), env);
}
const mine = (blueprint, files) => read({ blueprints: { mine: blueprint } }, files).blueprints.get("mine");
const step = (more) => ({
  id: "a",
  description: "A",
  criteria: [{ name: "c", type: "output_exists" }],
  ...more,
});

test("a blueprint extends a name, a file and a shipped one, with paths from the file that gives them", () => {
  const { blueprints } = read(
    {
      blueprints: {
        team: "shared/team.yaml",
        mine: { extends: "team", tools: ["b"], limits: { max_turns: 5 } },
      },
    },
    {
      "shared/team.yaml":
        "\uFEFFextends: base.json\r\ntools: [a]\r\ncritic: { rubric: { criteria: { voice: null, fit: { weight: 9 } }, examples: [] } }\r\n",
      "shared/base.json": { $schema: "x", extends: "tercet:content" },
    },
  );
  const { tools, limits, critic } = blueprints.get("mine");
  expect([tools, limits.max_turns, limits.max_attempts]).toEqual([["b"], 5, 4]);
  expect(Object.keys(critic.rubric.criteria)).toEqual(["accuracy", "clarity", "fit"]);
  expect(critic.rubric.criteria.fit).toMatchObject({ weight: 9, threshold: 6 });
  expect(blueprints.get("team").tools).toEqual(["a"]);
});

test("a plan and an input schema are replaced whole, and keep their nulls", () => {
  const plan = { steps: [step({ call: { tool: "warehouse__x", arguments: { to: null } } })] };
  expect(mine({ extends: "tercet:data-pipeline", plan, input: { type: "array" } })).toMatchObject({ plan });
  expect(mine({ extends: "tercet:data-pipeline", input: { type: "array" } }).input).toEqual({
    type: "array",
  });
});

test("a specialist has what it leaves out from the executor, and every model is known", () => {
  const blueprint = mine({
    executor: { model: "a", instructions: "Be brief", last_attempt: { model: "b" } },
    specialists: { billing: { description: "Money", model: "c" } },
  });
  expect(executorSettingsOf(blueprint, "billing")).toMatchObject({ model: "c", instructions: "Be brief" });
  expect(modelsOf(blueprint).map(({ model }) => model)).toEqual(expect.arrayContaining(["a", "b", "c"]));
});

const rubric = { criteria: { tone: { description: "Kind", threshold: 5 } } };

test.each([
  [{ extends: "mine" }, "in a circle: blueprints.mine -> blueprints.mine"],
  [{ extends: "other" }, /extends "other", which does not exist.*default, mine, tercet:build-app/],
  [{ extends: "tercet:../tercet" }, "which does not exist"],
  [{ extends: "gone.yaml" }, /Cannot read .*gone.yaml: there is no such file/],
  [{ extends: 5 }, "blueprints.mine.extends must be text"],
  [{ extends: "tercet:content", critc: {} }, /with tercet:content.*has no field "critc"/s],
  [{ step: {} }, "step needs planning: none"],
  [{ step: {}, plan: { steps: [step()] } }, "cannot both hold"],
  [{ planning: "none", on_exhausted: "replan" }, "there is no planner"],
  [{ judging: "checks", critic: { rubric } }, "needs a model to score it"],
  [{ critic: { rubric: { criteria: {} } } }, "at least one criterion"],
  [{ critic: { rubric: { ...rubric, examples: [{ output: "x", scores: { tune: 1 } }] } } }, 'scores "tune"'],
  [{ critic: { rubric: { criteria: { a: { description: "x", threshold: 70 } } } } }, "over the limit of 10"],
  [{ specialists: { default: { description: "x" } } }, "is the executor itself"],
  [{ specialists: { "a.b": { description: "x" } } }, "is not a valid name"],
  [{ input: { typ: "object" } }, "input is not a valid JSON Schema"],
  [
    { plan: { steps: [step({ specialist: "constructor" })] } },
    'plan.steps[0].specialist "constructor" is not in',
  ],
  [{ tools: ["a__*"], plan: { steps: [step({ call: { tool: "b__x" } })] } }, "does not let this step use"],
  [
    {
      planning: "none",
      judging: "checks",
      step: { criteria: [{ name: "n", type: "custom", expected: "Good" }] },
    },
    "blueprints.mine.step.criteria[0] is custom",
  ],
  [{ limits: { max_cost_usd: null } }, "or none to lift the limit"],
  [{ limits: { max_cost_usd: "never" } }, "or none to lift the limit"],
  [{ executor: { last_attempt: { model: "new" } }, limits: { max_cost_usd: 1 } }, "cannot count new"],
  [{ last_step: { specialist: "tester" } }, 'last_step.specialist "tester" is not in the blueprint'],
  [
    { last_step: { specialist: "default", criteria: [{ name: "a", type: "matches_regex", expected: "(" }] } },
    "last_step.criteria[0].expected is not a valid regular expression",
  ],
  [
    {
      planning: "none",
      last_step: { specialist: "tester" },
      specialists: { tester: { description: "Tests" } },
    },
    "must end with one step whose specialist is tester",
  ],
])("the blueprint %j is refused", (blueprint, problem) => {
  expect(() => mine(blueprint)).toThrow(problem);
});

test("a runbook's input gets its defaults, and each misfit is named", () => {
  const terms = read({ blueprints: { load: "tercet:data-pipeline" } });
  const admit = (more) => admitGoal({ goal: "Load", blueprint: "load", ...more }, terms);
  const input = { source: "s" };
  expect(admit({ input }).value.goal.input).toEqual({ source: "s", table: "staging" });
  expect(input).toEqual({ source: "s" });
  expect(admit({}).problems).toEqual(["input.source is required"]);
  expect(admit({ input: { source: 1, tabel: "t" } }).problems).toEqual([
    'input has no field "tabel"',
    "input.source must be string",
  ]);
  expect(admit({ input, plan: { steps: [step()] } }).problems[0]).toContain("sets its own steps");
});

test.each([
  [[], false],
  [["shop__*"], true],
  [["!shop__pay"], false],
  [["!crm__*"], true],
  [["!*pay", "shop__*"], false],
  [["crm__*", "!crm__x"], false],
])("whether %j lists shop__pay", (patterns, listed) => {
  expect(isToolListed("shop__pay", patterns)).toBe(listed);
});

test.each([
  [{ cron: "every day" }, "schedules.s.cron must have five fields"],
  [{ cron: "2030-01-01T00:00:00" }, "must have five fields"],
  [{ cron: "61 * * * *" }, "Invalid value for minute: 61"],
  [{ cron: "0 0 30 2 *" }, "never comes"],
  [{ timezone: "Mars/Olympus" }, "must be a time zone"],
  [{ limits: { deadline: "2030-01-01T00:00:00Z" } }, "give a time such as 2h"],
  [{ blueprint: "review" }, "reads a workspace"],
  [{ overlap: "queue" }, "must be one of: skip, allow"],
  [{ blueprint: "other" }, /schedules.s in .*blueprint "other" is not/s],
  [{ workspace: { ref: "main" } }, "needs a repository"],
  [{ workspace: { repository: "r", ref: "--upload-pack=x" } }, "must be the name of a branch"],
  [{ workspace: { repository: `https://\${TOKEN}@git.example/r` } }, "needs the environment variable TOKEN"],
])("the schedule %j is refused", (more, problem) => {
  expect(() =>
    read({
      blueprints: { review: "tercet:code-review" },
      schedules: { s: { cron: "@daily", goal: "Go", ...more } },
    }),
  ).toThrow(problem);
});

test("the shipped blueprints need no config, yield to the config's own, and cannot get round its default", () => {
  const reviewIn = (blueprints) => read({ blueprints }).blueprints.get("code-review");
  expect(reviewIn({}).workspace.access).toBe("read");
  expect(reviewIn({ "code-review": { tools: [] } })).toMatchObject({
    tools: [],
    workspace: expect.not.objectContaining({ access: "read" }),
  });
  expect(reviewIn({ default: { approvals: { tools: ["*"] } } })).toBeUndefined();
});

test("a schedule's repository may be in the home folder", () => {
  const s = { cron: "@daily", goal: "Go", workspace: { repository: "~/app" } };
  expect(read({ schedules: { s } }).schedules.get("s").source.url).toBe(join(homedir(), "app"));
});
