import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  Blueprint,
  COST_LIMIT_ADVICE,
  check,
  DEFAULT_BLUEPRINT,
  findBlueprintFlaws,
  findPriceProblems,
  InputError,
  isJsonObject,
  Json,
  JsonObject,
  Name,
  orThrow,
  type Prices,
  quote,
  Text,
  valueAt,
} from "@tercet/contracts";
import * as z from "zod";
import { type Config, readPart } from "./config.ts";
import { parseStructured, readTextFile, shippedPath } from "./files.ts";

const SHIPPED = "tercet:";

/** Half of one plan or schema and half of another would be neither. */
export const REPLACED_WHOLE = ["plan", "input"];

export const Extends = Text.describe(
  "Another blueprint: its name in the config, its path, or tercet:<name>.",
);

/** A blueprint as it is written, before what it extends is added. */
interface Source {
  /** Names it in errors, and tells it from every other. */
  label: string;
  /** The file that it is in, which its paths start from, and where in that. */
  file: string;
  path: string[];
  written: Json;
}

function shippedBlueprints(): string[] {
  return readdirSync(shippedPath("blueprints")).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);
}

/** There is always a default one. */
export function blueprintsIn(config: Config, prices: Prices): Map<string, Blueprint> {
  const given = readPart(config, ["blueprints"], z.record(Name, Json), config.parts.blueprints);
  const file = config.path ?? "The config";
  const sources = new Map(
    Object.entries({ [DEFAULT_BLUEPRINT]: {}, ...given }).map(([name, written]): [string, Source] => [
      name,
      { label: `blueprints.${name}`, file, path: ["blueprints", name], written },
    ]),
  );
  return new Map(
    [...sources].map(([name, source]) => {
      const chain = chainOf(source, sources);
      const [, ...bases] = chain.map(({ label }) => label);
      const what = `${file}${bases.length > 0 ? ` (with ${bases.join(", ")})` : ""}`;
      const merged = chain.reduceRight<JsonObject>((base, { own }) => merge(base, own, REPLACED_WHOLE), {});
      const blueprint = orThrow(check(Blueprint, merged, ["blueprints", name]), what);
      const problems = findBlueprintFlaws(blueprint).map((flaw) => `blueprints.${name}.${flaw}`);
      const costLimit = valueAt(merged, ["limits", "max_cost_usd"]);
      // A value that was left blank must not lift the limit.
      if (costLimit === null) problems.push(`blueprints.${name}.limits.max_cost_usd ${COST_LIMIT_ADVICE}`);
      // Under the default limit, only the blueprint's own goals are refused, so the others keep running.
      if (costLimit !== undefined)
        problems.push(
          ...findPriceProblems(blueprint, prices).map((text) => `blueprints.${name}.limits.${text}`),
        );
      return [name, problems.length === 0 ? blueprint : orThrow({ ok: false, problems }, what)];
    }),
  );
}

interface Link {
  label: string;
  own: JsonObject;
}

/** A blueprint, what it extends, and so on. */
function chainOf(source: Source, named: Map<string, Source>, heirs: string[] = []): Link[] {
  const { label, written, file, path } = source;
  if (heirs.includes(label))
    throw new InputError(`Blueprints extend each other in a circle: ${[...heirs, label].join(" -> ")}`);
  // In the config, a path alone stands for the blueprint that is there.
  const fields = typeof written === "string" && path.length > 0 ? { extends: written } : (written ?? {});
  const { extends: base, ...own } = orThrow(check(JsonObject, fields, path), file);
  const reference = orThrow(check(Extends.optional(), base, [...path, "extends"]), file);
  const bases = reference ? chainOf(sourceOf(reference, source, named), named, [...heirs, label]) : [];
  return [{ label, own }, ...bases];
}

function sourceOf(reference: string, from: Source, named: Map<string, Source>): Source {
  const refuse = (known: string[]) =>
    new InputError(
      `${from.label} extends ${quote(reference)}, which does not exist. Give the path of a file, or one of: ${known.join(", ")}`,
    );
  if (reference.startsWith(SHIPPED)) {
    const name = reference.slice(SHIPPED.length);
    if (!shippedBlueprints().includes(name))
      throw refuse(shippedBlueprints().map((known) => `${SHIPPED}${known}`));
    return { ...fileAt(join(shippedPath("blueprints"), `${name}.yaml`)), label: reference };
  }
  if (!Name.safeParse(reference).success) return fileAt(resolve(dirname(from.file), reference));
  const source = named.get(reference);
  if (source) return source;
  throw refuse([...named.keys(), ...shippedBlueprints().map((known) => `${SHIPPED}${known}`)]);
}

function fileAt(path: string): Source {
  const written = Json.parse(parseStructured(readTextFile(path).text, path) ?? {});
  return { label: path, file: path, path: [], written };
}

/** Objects are merged key by key. Anything else replaces what it finds, and `null` removes it. */
function merge(base: JsonObject, own: JsonObject, whole: string[] = []): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(own)) {
    const earlier = merged.get(key);
    if (value === null && earlier !== undefined) merged.delete(key);
    else if (!isJsonObject(value) || !isJsonObject(earlier) || whole.includes(key)) merged.set(key, value);
    else merged.set(key, merge(earlier, value));
  }
  return Object.fromEntries(merged);
}
