export { type Difference, type LiveRole, type ReplayResult, replayRecording } from "./replay/replay.ts";
export { runCriticTrial } from "./suites/critic-trial.ts";
export { type Arm, compareWithBaseline, type SuiteReport, scoreSuite } from "./suites/scores.ts";
export { readSuite, type Suite } from "./suites/suite.ts";
export { runTrials, type Trial, type TrialRunner } from "./suites/trials.ts";
export { runWorldTrial, type WithTrialStack } from "./suites/world-trial.ts";
