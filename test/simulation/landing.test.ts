import { expect, test } from "vitest";
import { Story, step } from "../../services/orchestrator/src/rules/rules.fixtures.ts";
import { seeded } from "../support/random.ts";

// The main simulation has no git, so this one plays the rules alone. A snapshot is the set of steps whose work it has.

const IDS = [..."abcde"];
const COMMAND = { name: "tests", type: "command", expected: "test" };

function play(seed) {
  const random = seeded(seed);
  const story = new Story({
    steps: IDS.map((id) => ({ ...step(id), criteria: [COMMAND] })),
    workspace: { access: "write" },
    limits: { max_parallel_steps: random.choose([2, 5]) },
  });
  const workIn = (snapshot) => (snapshot ? snapshot.split("+") : []);
  const filesOf = ({ snapshot, overlays }, ...more) =>
    [...new Set([...workIn(snapshot), ...[...overlays, ...more].flatMap(({ to }) => workIn(to))])]
      .sort()
      .join("+");
  const [tested, landed, untested] = [new Set(), [], []];

  for (let moves = 0; !story.run.ending && moves < 500; moves++) {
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
      const [{ workspace, result }, passed] = [story.task(step_id), random.chance(0.8)];
      const results = [{ name: COMMAND.name, passed }];
      if (passed) tested.add(filesOf(workspace.accepted, workspace.landing ?? result.files));
      if (kind === "merge_check") story.report(step_id, { type: "merge_check", results });
      else story.judges(step_id, passed ? "accept" : "retry", { criteria_results: results });
    }
    for (const event of story.events.filter(({ type }) => type === "step_accepted")) {
      landed.push(event.step_id);
      if (!tested.has(landed.toSorted().join("+"))) untested.push(landed.join("+"));
    }
  }
  return { seed, status: story.run.ending?.status, landed: landed.sort(), untested };
}

test("in any order, with faults and duplicates, the accepted files are always files that passed the tests", () => {
  for (let seed = 1; seed <= 200; seed++)
    expect(play(seed)).toEqual({ seed, status: "succeeded", landed: IDS, untested: [] });
});
