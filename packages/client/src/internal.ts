// What the gateway builds on, beside the bus. None of it is published.

export { sendAnswer } from "./answer.ts";
export { sendCommand } from "./commands.ts";
export * from "./errors.ts";
export { diffOf } from "./files.ts";
export { readInbox } from "./inbox.ts";
export { firstTasksIn, readStages, Stage } from "./stages.ts";
export { readStats, Stats } from "./stats.ts";
export { conflictError, submitGoal } from "./submit.ts";
