import { InputError } from "@tercet/base";
import { ForbiddenError } from "@tercet/bus";
import type { Client } from "@tercet/client";
import type { Goal } from "@tercet/contracts";
import type { StackConfig } from "@tercet/local-stack";
import { isWorkspaceTool } from "@tercet/run";
import { readRepositoryRoot } from "@tercet/workspace";
import { printNotice, printWarning } from "../../terminal/output.ts";

const CODE_CHANGE = "code-change";

interface Circumstances {
  workspace: string | undefined;
  client: Client;
  /** Set if this command runs the services. Otherwise the config in this folder has no say. */
  ownStackConfig: StackConfig | undefined;
}

/** Gives `code-change` to a goal about a git repository, unless the goal or the services' config asks for something else. */
export async function chooseBlueprint(goal: Goal, circumstances: Circumstances): Promise<Goal> {
  const { workspace } = circumstances;
  // A goal's own plan was written without that blueprint's pins and limits.
  if (workspace === undefined || goal.blueprint !== undefined || goal.plan) return goal;
  const isCodeChange = await fetchIsCodeChange(goal, workspace, circumstances).catch((error: unknown) => {
    // A key that may not read the bus may not upload either, and the upload says so.
    if (error instanceof ForbiddenError) return false;
    throw error;
  });
  if (!isCodeChange) return goal;
  printNotice(
    `Using the blueprint ${CODE_CHANGE}, because the workspace is in a git repository. --blueprint names another.`,
  );
  return { ...goal, blueprint: CODE_CHANGE };
}

async function fetchIsCodeChange(
  { run_id }: Goal,
  workspace: string,
  { client, ownStackConfig }: Circumstances,
) {
  // A goal that is sent again must be the same goal, whatever the config has become.
  // A run that is missing, or whose goal is still queued, has no blueprint to go by.
  const earlierRun =
    run_id &&
    (await client
      .show(run_id)
      .catch((error: unknown) => (error instanceof InputError ? undefined : Promise.reject(error))));
  if (earlierRun) return earlierRun.blueprint === CODE_CHANGE;
  if ((await readRepositoryRoot(workspace)) === undefined) return false;
  if (!ownStackConfig) return fetchAreServicesUnconfigured(client);
  const { hasOwnDefault, tools } = ownStackConfig;
  return !hasOwnDefault && Object.keys(tools.servers).length === 0;
}

/** Whether the running services have neither a default blueprint of their own nor any tool server. */
async function fetchAreServicesUnconfigured(client: Client): Promise<boolean> {
  const { workers, catalogue } = await client.fleet();
  const orchestrators = workers.filter(({ service, leaving }) => service === "orchestrator" && !leaving);
  if (orchestrators.some(({ has_own_default }) => has_own_default)) return false;
  if (orchestrators.length === 0 || !catalogue) {
    printWarning(
      `The services are not all running, so their config is unknown and the goal gets the default blueprint. For a change to code, give --blueprint ${CODE_CHANGE}.`,
    );
    return false;
  }
  const hasToolServer =
    catalogue.tools.some(({ name }) => !isWorkspaceTool(name)) ||
    workers.some(({ unlisted_servers = [] }) => unlisted_servers.length > 0);
  return !hasToolServer;
}
