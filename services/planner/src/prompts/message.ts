import type { PlanTask } from "@tercet/contracts";
import { experienceSections, formatSections, messageSections, projectSections } from "@tercet/model";
import type { Manifest } from "@tercet/workspace";
import { type CataloguesBySpecialist, toolsIn } from "../catalogues.ts";

/** What the planner is told about one run. */
export function planMessageFor(
  task: PlanTask,
  { catalogues, uploaded }: { catalogues: CataloguesBySpecialist; uploaded: Manifest["upload"] },
  bytes: number,
): string {
  const { revising, workspace } = task;
  const toolNames = new Set(toolsIn(catalogues).map(({ name }) => name));
  const unavailable = new Set(
    [...catalogues.values()].flatMap(({ problems, warnings }) => [...problems, ...warnings]),
  );
  return formatSections(
    {
      unavailable_tools: [...unavailable],
      date: task.date,
      goal: task.goal,
      input: task.input,
      final_checks: task.checks,
      result_schemas: task.output_schemas,
      workspace: workspace && {
        access: workspace.access,
        files: uploaded?.files ?? 0,
        first_paths: uploaded?.first_paths,
        pinned: workspace.pinned,
        tests_are_pinned: workspace.pin_tests || undefined,
        unpinned: workspace.unpinned,
        changed_by_kept_steps: workspace.changed.length > 0 ? workspace.changed : undefined,
      },
      ...projectSections(task.project),
      clarifications: task.clarifications,
      ...messageSections(task.messages?.filter(({ is_read }) => is_read)),
      new_messages: messageSections(task.messages?.filter(({ is_read }) => !is_read)).messages,
      kept_signals: task.kept_signals,
      spec: revising?.spec,
      kept_steps: revising?.kept,
      unfinished_steps: revising?.unfinished,
      writes_made: revising?.writes,
      plan_from: revising?.plan_from,
      why_revise: revising?.reasons,
      denied_plan: task.denied_plan,
      playbooks: task.recalled?.playbooks.map(({ goal, steps }) => ({ goal, steps })),
      ...experienceSections(task.recalled, (name) => toolNames.has(name)),
    },
    { bytes },
  );
}
