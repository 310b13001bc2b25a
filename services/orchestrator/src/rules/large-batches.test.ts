import { foldEntry, foldLog, isNarrowed, narrowed, needsAllItems } from "@tercet/run";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "./decide.ts";
import { Story, step } from "./rules.fixtures.ts";

const ITEMS = 700;

test("a narrowed run decides as the whole one does, and does not grow", () => {
  const property = fc.property(fc.infiniteStream(fc.noBias(fc.nat(999))), (numbers) => {
    const next = () => numbers.next().value;
    const story = new Story({
      steps: [{ ...step("each"), for_each: "/input" }, step("beside"), step("after", "each")],
      input: Array.from({ length: ITEMS }, (_, n) => n),
      on_exhausted: "skip",
    });
    const log = [{ at: story.now, events: story.events }];
    let [narrow, mostSteps, timesWidened] = [narrowed(story.run), 0, 0];

    function follow() {
      const events = decide(narrow, story.inputs.at(-1), story.now);
      const entry = { at: story.now, events: story.events };
      log.push(entry);
      const needsAll = needsAllItems(narrow, events);
      if (!needsAll && JSON.stringify(events) !== JSON.stringify(story.events))
        expect(events).toEqual(story.events);
      timesWidened += Number(needsAll);
      narrow = narrowed(needsAll ? story.run : foldEntry(narrow, entry));
      if (isNarrowed(narrow)) mostSteps = Math.max(mostSteps, narrow.steps.length);
    }

    while (!story.run.ending) {
      const { awaited_tasks: tasks, requests } = story.run;
      const task = requests.length > 0 && next() < 200 ? undefined : tasks[next() % tasks.length];
      if (!task) story.answers("approve");
      else if (task.kind === "critique") story.judges(task.step_id, next() < 30 ? "retry" : "accept");
      else if (task.resumption === 0 && next() < 50) story.parks(task.step_id);
      else story.executes(task.step_id);
      follow();
    }
    expect([mostSteps < 260, timesWidened <= 2]).toEqual([true, true]);
    expect(foldLog(log)).toEqual(story.run);
    expect(foldLog(log.slice(0, ITEMS))).toEqual(log.slice(0, ITEMS).reduce(foldEntry, undefined));
  });
  fc.assert(property, { seed: 1, numRuns: 1, endOnFailure: true });
});
