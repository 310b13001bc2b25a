import { type Blueprint, check, Name, orThrow, quote, specialistsOf } from "@tercet/contracts";

export function specialistsNamed(names: string[]): string[] {
  return [...new Set(names.map((name) => orThrow(check(Name, name, [quote(name)]), "--specialist")))];
}

export function specialistsIn(blueprints: Map<string, Blueprint>): string[] {
  return [...new Set([...blueprints.values()].flatMap(specialistsOf))];
}
