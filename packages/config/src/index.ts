export { namesBlueprint } from "./blueprints/load-blueprints.ts";
export { type Config, configHashOf, loadConfig } from "./config-file.ts";
export { dataDirOf, localStackSecretPaths } from "./data-folder.ts";
export { locateShippedFile } from "./files/shipped.ts";
export { parseStructured } from "./files/structured.ts";
export { decodeSavedFile, readTextFile } from "./files/text.ts";
export {
  locateNotedConfig,
  NotedConfigPath,
  notedPathOf,
  RETENTION_FOLDER_VARIABLE,
  RETENTION_NOTE_ENDING,
  readFolderRetentionMs,
  readRetentionNotes,
  retentionNotesFolderOf,
} from "./retention-notes.ts";
export { lastTick, nextTick } from "./schedules/cron.ts";
export type { Schedule } from "./schedules/schedule-config.ts";
export { localTime } from "./schedules/time-zone.ts";
export { loadSecrets, unresolvedVariablesOf } from "./secrets/find-secrets.ts";
export { Redactor } from "./secrets/redaction.ts";
export { loadScrubber } from "./secrets/scrubbing.ts";
export type { OAuthSettings } from "./sections/oauth-config.ts";
export {
  loadAdmissionPolicy,
  loadOrchestratorConfig,
  loadRetentionMs,
  type OrchestratorConfig,
} from "./sections/orchestrator-config.ts";
export { loadProviders, type Provider, type Providers } from "./sections/provider-config.ts";
export { loadAccessRules, type ScopeLimit } from "./sections/sharing-config.ts";
export { loadToolConfig, loadToolServer, type ToolConfig, type ToolServer } from "./sections/tool-config.ts";
export type { ToolRule } from "./sections/tool-rules.ts";
export {
  fixedGoalFieldsOf,
  type GoalTrigger,
  parseTriggers,
  type SignalTrigger,
  type TextTemplate,
  type Trigger,
} from "./sections/trigger-config.ts";
export type { NoticeType, Webhook } from "./sections/webhook-config.ts";
export {
  LOCAL_STACK_VARIABLE,
  parseWorkspaceSettings,
  type WorkspaceSettings,
} from "./sections/workspace-config.ts";
export type { AllowedHost } from "./sections/workspace-values.ts";
export { readWrittenServers } from "./servers/server-entries.ts";
export { HttpAddress, homeOf } from "./variables.ts";
