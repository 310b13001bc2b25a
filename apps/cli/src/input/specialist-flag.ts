import { check, Name, orThrow, quote } from "@tercet/contracts";

export function parseSpecialistNames(names: string[]): string[] {
  return [...new Set(names.map((name) => orThrow(check(Name, name, [quote(name)]), "--specialist")))];
}
