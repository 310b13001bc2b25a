export { type Difference, type Live, type Replay, replay } from "./replay/replay.ts";
export { judgeResult } from "./suites/critic-trial.ts";
export { type Arm, reportOn, type SuiteReport } from "./suites/scores.ts";
export { readSuite, type Suite } from "./suites/suite.ts";
export { type Attempt, runTrials, type Trial } from "./suites/trials.ts";
export { attemptCase, type OnStack } from "./suites/world-trial.ts";
