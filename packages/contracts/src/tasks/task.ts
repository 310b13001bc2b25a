import type { CriticTask } from "./critic-tasks.ts";
import type { ExecutorTask } from "./executor-tasks.ts";
import type { PlanTask } from "./plan-task.ts";

export type Task = PlanTask | ExecutorTask | CriticTask;
