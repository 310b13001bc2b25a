import type { Config, OrchestratorConfig, Providers, ToolConfig, WorkspaceSettings } from "@tercet/config";
import type { Blueprint } from "@tercet/contracts";
import { specialistsOf } from "@tercet/run";

/** Everything that the services of a local stack read from the config file, already checked. */
export interface StackConfig extends OrchestratorConfig {
  config: Config;
  providers: Providers;
  tools: ToolConfig;
  workspace: WorkspaceSettings;
}

export function specialistsInBlueprints(blueprints: Map<string, Blueprint>): string[] {
  return [...new Set([...blueprints.values()].flatMap(specialistsOf))];
}
