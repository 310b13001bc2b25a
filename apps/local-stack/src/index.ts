export { printConsoleLink } from "./data-folder/console-link.ts";
export {
  readConfigPathOfRun,
  removeNotesOfGoneRuns,
  storeToolSettingsOfRun,
} from "./data-folder/paused-runs.ts";
export { ensureGatewayToken } from "./data-folder/private-folder.ts";
export { withRetentionOfFolder } from "./data-folder/retentions.ts";
export { ensureNatsServerProgram } from "./nats-server/ensure-program.ts";
export { startNatsServer } from "./nats-server/start-server.ts";
export type { Printer } from "./printer.ts";
export { type PrivateStack, startPrivateStack, withPrivateBus, withPrivateStack } from "./private-stack.ts";
export { bundledFilePath } from "./services/bundled-file.ts";
export { answerPings } from "./services/hang-watch.ts";
export {
  type RunningServices,
  SERVICES_WITH_GATEWAY,
  startServices,
  withoutModelKey,
} from "./services/start-services.ts";
export { attachToLocalBus, type LocalBus, probeLocalBus } from "./shared-bus/attach.ts";
export {
  registerOrchestrator,
  registerWorkers,
  renewGatewayTokenIfAlone,
  warnOfOtherConfig,
} from "./shared-bus/peers.ts";
export { type StackConfig, specialistsInBlueprints } from "./stack-config.ts";
