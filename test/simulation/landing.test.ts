import { expect, test } from "vitest";
import { Story, step } from "../../services/orchestrator/src/rules/rules.fixtures.ts";
import { seeded } from "../support/random.ts";

// The main simulation has no git, so this one plays the rules alone. A snapshot is the set of steps whose work it has.

const IDS = [..."abcde"];

function play(seed) {
  const random = seeded(seed);
  const commands = Object.fromEntries(IDS.map((id) => [id, random.choose(["test", `test ${id}`])]));
  const story = new Story({
    steps: IDS.map((id, index) => ({
      ...step(id, ...IDS.slice(0, index).filter(() => random.chance(0.2))),
      criteria: [{ name: "tests", type: "command", expected: commands[id] }],
    })),
    workspace: { access: "write" },
    limits: { max_parallel_steps: random.choose([2, 5]) },
  });
  const workIn = (snapshot) => (snapshot ? snapshot.split("+") : []);
  const filesOf = ({ snapshot, overlays }, ...more) =>
    [...new Set([...workIn(snapshot), ...[...overlays, ...more].flatMap(({ to }) => workIn(to))])]
      .sort()
      .join("+");
  const [tested, landed, untested] = [new Set(), [], []];
  const landedAtStart = {};

  for (let moves = 0; !story.run.ending && moves < 500; moves++) {
    for (const { step_id } of story.run.awaited_tasks) landedAtStart[step_id] ??= landed.length;
    const { kind, step_id } = random.choose(story.run.awaited_tasks) ?? {};
    if (story.run.requests.length > 0) story.answers("retry");
    else if (random.chance(0.1)) story.give(random.choose(story.inputs));
    else if (random.chance(0.05)) story.faults(step_id);
    else if (kind === "execute") {
      const to = filesOf(story.task(step_id).workspace.accepted, { to: step_id });
      const changed = [{ path: random.chance(0.2) ? "shared" : step_id, change: "modified" }];
      const result = { step_id, status: "completed", output: "", evidence: [], files: { to, changed } };
      story.report(step_id, { type: "result", result });
    } else {
      const [task, passed] = [story.task(step_id), random.chance(0.8)];
      const { workspace, result, checks = task.step.criteria } = task;
      const results = checks.map(({ name }) => ({ name, passed }));
      const files = filesOf(workspace.accepted, workspace.landing ?? result.files);
      if (passed) for (const { expected } of checks) tested.add(`${expected} on ${files}`);
      if (kind === "merge_check") story.report(step_id, { type: "merge_check", results });
      else story.judges(step_id, passed ? "accept" : "retry", { criteria_results: results });
    }
    for (const event of story.events.filter(({ type }) => type === "step_accepted")) {
      landed.push(event.step_id);
      const owed = landed
        .slice(landedAtStart[event.step_id])
        .map((id) => `${commands[id]} on ${landed.toSorted().join("+")}`);
      untested.push(...owed.filter((trial) => !tested.has(trial)));
    }
  }
  return { seed, status: story.run.ending?.status, landed: landed.sort(), untested };
}

test("in any order, with faults and duplicates, a step lands only on files that pass its command and those of parallel work", () => {
  for (let seed = 1; seed <= 200; seed++)
    expect(play(seed)).toEqual({ seed, status: "succeeded", landed: IDS, untested: [] });
});
