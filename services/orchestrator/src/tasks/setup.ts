import {
  type Project,
  type SetupTask,
  SHELL_TOOL,
  START_TOOL,
  type TaskRef,
  type WorkspaceSetup,
} from "@tercet/contracts";
import { acceptedFiles, checksOf, givenPlanOf, type Run, stepOf, workspaceAccessOf } from "@tercet/run";

export function workspaceToSetUp(run: Run): SetupTask["workspace"] {
  const given = givenSetupOf(run);
  return {
    upload: run.goal.workspace?.snapshot,
    accepted: acceptedFiles(run),
    setup: {
      command: given || undefined,
      may_infer: given === undefined && mayRunCommands(run),
      depends_on: setupDependenciesOf(run),
    },
  };
}

/** The setup that the run's commands need, whether it was given or inferred. */
export function setupOf(run: Run): WorkspaceSetup | undefined {
  const command = run.project?.setup?.command ?? givenSetupOf(run);
  return command ? { command, depends_on: setupDependenciesOf(run) } : undefined;
}

const givenSetupOf = ({ goal, blueprint }: Run) => goal.workspace?.setup ?? blueprint.workspace.setup;

/** A blueprint's list is about its own command, and says nothing of another that a goal puts in its place. */
function setupDependenciesOf(run: Run): string[] | undefined {
  const { setup, setup_depends_on } = run.blueprint.workspace;
  return !setup || setup === givenSetupOf(run) ? setup_depends_on : undefined;
}

/** A run that only reads or writes files has no use for the project's dependencies. */
function mayRunCommands(run: Run): boolean {
  const steps = givenPlanOf(run.blueprint, run.goal)?.steps;
  const criteria = [...checksOf(run), ...(steps ?? []).flatMap((step) => step.criteria)];
  if (criteria.some(({ type }) => type === "command")) return true;
  const mayUseShell = steps?.some(({ call, wait, writes }) =>
    call ? [SHELL_TOOL, START_TOOL].includes(call.tool) : !wait && writes?.length !== 0,
  );
  return (
    (workspaceAccessOf(run) === "write" || run.blueprint.workspace.browser === true) && (mayUseShell ?? true)
  );
}

/**
 * The part of what setup found that a task's model has a use for. The critic is given a nested instruction file only
 * where the files that it judges have changed.
 */
export function projectFor(run: Run, { kind, step_id }: TaskRef): Project | undefined {
  const { project } = run;
  if (!project || kind === "setup" || kind === "merge_check") return undefined;
  if (kind === "execute") return stepOf(run, step_id).step.call ? undefined : project;
  const changes =
    kind === "review"
      ? run.landed_changes
      : [kind === "critique" ? stepOf(run, step_id).attempts.at(-1)?.result?.files : undefined];
  const changedPaths = changes.flatMap((files) => files?.changed.map(({ path }) => path) ?? []);
  const instructions = project.instructions.filter(({ path }) => {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    return folder === "" || changedPaths.some((changed) => changed.startsWith(folder));
  });
  return kind === "plan" ? { ...project, instructions } : { programs: [], scripts: [], instructions };
}
