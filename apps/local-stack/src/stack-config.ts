import { type Blueprint, specialistsOf, type WorkspaceSettings } from "@tercet/contracts";
import type { Config, OrchestratorConfig, ToolConfig } from "@tercet/runtime";

/** Everything that the services of a local stack read from the config file, already checked. */
export interface StackConfig extends OrchestratorConfig {
  config: Config;
  tools: ToolConfig;
  workspace: WorkspaceSettings;
}

export function specialistsInBlueprints(blueprints: Map<string, Blueprint>): string[] {
  return [...new Set([...blueprints.values()].flatMap(specialistsOf))];
}
