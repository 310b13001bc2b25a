import { countWithNoun } from "@tercet/base";
import type { RunActivity } from "@tercet/contracts";
import { describeActivity, describeCallSummary, describeTask } from "@tercet/run";
import { type Paint, safeLine } from "../style.ts";

const MOST_TASKS_LISTED = 10;
/** With more open tasks than this, each shows only its latest call. */
const MOST_TASKS_IN_FULL = 3;

/** Formats what each open task is doing, with its latest calls. The task that has waited longest comes first. */
export function formatActivityReport({ tasks }: RunActivity, now: Date, paint: Paint): string {
  const listed = tasks
    .toSorted((one, other) => one.since.localeCompare(other.since))
    .slice(0, MOST_TASKS_LISTED);
  const lines = listed.flatMap((task) => {
    const count = task.tool_calls > 0 ? `, after ${countWithNoun(task.tool_calls, "tool call")}` : "";
    const calls = tasks.length > MOST_TASKS_IN_FULL ? task.latest_calls.slice(-1) : task.latest_calls;
    return [
      safeLine(`${describeTask(task)}: ${describeActivity(task, now)}${count}`),
      ...calls.map((call) => `  ${paint("dim", safeLine(describeCallSummary(call)))}`),
    ];
  });
  const unlisted = tasks.length - listed.length;
  if (unlisted > 0)
    lines.push(paint("dim", `and ${countWithNoun(unlisted, "other task")}. --json has them all.`));
  return lines.join("\n");
}
