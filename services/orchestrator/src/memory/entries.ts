import { excerpt, hashOf } from "@tercet/base";
import type { MemoryScope } from "@tercet/bus";
import { DEFAULT_BLUEPRINT, type Goal, type MemoryEntry } from "@tercet/contracts";
import { type Run, withoutItems } from "@tercet/run";

/** Only the beginning of a goal is stored and searched. */
const GOAL_EXCERPT = 1_000;
const MAX_PLAYBOOK_BYTES = 16_000;
const USES_KEPT = 20;
/** An entry is removed when this many of the last few runs that were given it did not succeed. */
const UNHELPFUL_AT = { failures: 3, of: 5 };

export const memoryScopeOf = ({ blueprint = DEFAULT_BLUEPRINT, scope }: Goal): MemoryScope => ({
  blueprint,
  scope,
});

/** What a run recalls and learns. Goals with no scope may be different customers', unless their blueprint says otherwise. */
export function memorySettingsOf({ goal, blueprint: { memory } }: Pick<Run, "goal" | "blueprint">) {
  const hasMemoryScope = goal.scope !== undefined || memory.shared;
  return {
    ...memory,
    lessons: hasMemoryScope && memory.lessons,
    playbooks: hasMemoryScope && memory.playbooks,
  };
}

export const searchTextOf = ({ goal }: Goal) => excerpt(goal, GOAL_EXCERPT);

/** The id follows from the content, so that learning a thing twice stores it once. */
function newEntry({ goal, run_id, ending }: Run, content: unknown) {
  const id = hashOf([memoryScopeOf(goal), content]).slice(0, 12);
  return {
    id,
    ...memoryScopeOf(goal),
    goal: searchTextOf(goal),
    source_run_id: run_id,
    learned_at: ending?.at ?? "",
    uses: [],
  };
}

/** The steps that were accepted, whichever revision brought them. A plan that a person wrote needs no remembering. */
export function playbookOf(run: Run): MemoryEntry | undefined {
  // After a message, the plan no longer answers the goal by which the playbook would be found.
  if (run.plans.at(-1)?.source !== "planner" || run.messages.length > 0) return undefined;
  const steps = withoutItems(run.steps).map(
    ({ step: { estimated_time_ms: _estimate, keeps_changes_of: _source, ...step } }) => step,
  );
  if (Buffer.byteLength(JSON.stringify(steps)) > MAX_PLAYBOOK_BYTES) return undefined;
  return { kind: "playbook", ...newEntry(run, steps), steps };
}

export function lessonOf(run: Run, text: string): MemoryEntry {
  return { kind: "lesson", ...newEntry(run, text), text };
}

/** The entry with the run's ending on its record, or `undefined` if it has now proved unhelpful. */
export function withUseRecorded(entry: MemoryEntry, { run_id, ending }: Run): MemoryEntry | undefined {
  if (!ending || entry.uses.some((use) => use.run_id === run_id)) return entry;
  const uses = [...entry.uses, { run_id, status: ending.status, at: ending.at }].slice(-USES_KEPT);
  const latest = uses.filter(({ status }) => status !== "cancelled").slice(-UNHELPFUL_AT.of);
  const failures = latest.filter(({ status }) => status !== "succeeded").length;
  return failures >= UNHELPFUL_AT.failures ? undefined : { ...entry, uses };
}
