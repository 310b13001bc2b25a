import type { ModelChoice, Priority } from "@tercet/contracts";
import { providerOf } from "../blueprints/roles.ts";

/** What a task needs a slot for: a model, a tool, or neither. */
export type Need = string;

export const NO_NEED: Need = "";

export const needOfModel = (choice: ModelChoice): Need => `model:${providerOf(choice)}/${choice.model}`;

/** A plan or a model can give any text as a tool's name. */
export const needOfTool = (name: string): Need => `tool:${name.slice(0, 200)}`;

export const isModelNeed = (need: Need) => need.startsWith("model:");

/** The tools of one server are a group. Any other need is a group by itself. */
export const groupOfNeed = (need: Need) =>
  need.startsWith("tool:") ? (need.split("__", 1)[0] ?? need) : need;

/** What decides when a task gets a slot. */
export interface TaskTurn {
  priority: Priority;
  scope?: string;
  /** What the task will need first. */
  need: Need;
  /** Tells the task's run from an earlier run that had the same id. */
  runStartedAt?: string;
}
