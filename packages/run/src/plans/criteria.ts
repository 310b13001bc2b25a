import { canonicalJson } from "@tercet/base";
import type { Blueprint, Criterion, Goal } from "@tercet/contracts";

/** Adds the criteria that the list does not have yet. An added criterion never replaces one of the list's own. */
export function mergeCriteria(own: Criterion[], more: Criterion[]): Criterion[] {
  const criteria = [...own];
  const [tests, names] = [new Set(criteria.map(testOf)), new Set(criteria.map(({ name }) => name))];
  for (const criterion of more) {
    if (tests.has(testOf(criterion))) continue;
    let { name } = criterion;
    while (names.has(name)) name = `${name} (added)`;
    tests.add(testOf(criterion));
    names.add(name);
    criteria.push({ ...criterion, name });
  }
  return criteria;
}

function testOf({ name: _name, ...test }: Criterion): string {
  return canonicalJson({ source: "output", ...test });
}

/** A run's own checks. A goal can add to its blueprint's, and cannot remove any. */
export function checksOf({ goal, blueprint }: { goal: Goal; blueprint: Blueprint }): Criterion[] {
  return mergeCriteria(blueprint.checks ?? [], goal.checks ?? []);
}

export const isFileCriterion = ({ type }: Criterion) => type === "file_exists" || type === "command";

export const readsToolCalls = (criterion: Criterion) =>
  criterion.type === "tool_called" || searchesToolResults(criterion);

export const searchesToolResults = (criterion: Criterion) =>
  "source" in criterion && criterion.source === "tool_results";
