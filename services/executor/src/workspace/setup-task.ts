import type { Redactor } from "@tercet/config";
import type { Project, SetupTask } from "@tercet/contracts";
import { prepareWorkspace, type Repository, type Sandbox } from "@tercet/workspace";

export interface SetupTaskDeps {
  repository: Repository;
  sandbox: Sandbox;
  redactor: Redactor;
  signal: AbortSignal;
}

/** Changes nothing outside this worker, so after a crash it is simply done again. */
export async function runSetupTask(
  { workspace }: SetupTask,
  { redactor, ...deps }: SetupTaskDeps,
): Promise<Project> {
  const { repository } = deps;
  const trees = {
    uploaded: (await repository.fetch(workspace.upload)).tree,
    accepted: (await repository.fetchTreeOf(workspace.accepted)).tree,
  };
  return prepareWorkspace(
    { trees, setup: workspace.setup },
    { ...deps, redact: (text) => redactor.text(text) },
  );
}
