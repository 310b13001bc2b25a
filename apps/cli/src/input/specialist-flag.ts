import { check, quote, valueOrThrow } from "@tercet/base";
import { Name } from "@tercet/contracts";

export function parseSpecialistNames(names: string[]): string[] {
  return [...new Set(names.map((name) => valueOrThrow(check(Name, name, [quote(name)]), "--specialist")))];
}
