import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  check,
  InputError,
  isJsonObject,
  Json,
  JsonObject,
  quote,
  throwIfProblems,
  valueAt,
  valueOrThrow,
} from "@tercet/base";
import { Blueprint, COST_LIMIT_ADVICE, DEFAULT_BLUEPRINT, Name, type Prices, Text } from "@tercet/contracts";
import { findPriceProblems, modelsOf } from "@tercet/run";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";
import { locateShippedFile } from "../files/shipped.ts";
import { parseStructured } from "../files/structured.ts";
import { readTextFile } from "../files/text.ts";
import { parseWrittenProviders } from "../sections/provider-config.ts";
import { findBlueprintProblems } from "./check-blueprint.ts";

const SHIPPED_PREFIX = "tercet:";

/** These keys are never merged, because a mixture of two plans or two schemas would make no sense. */
export const REPLACED_WHOLE = ["plan", "input", "output"];

export const Extends = Text.describe(
  "Another blueprint: its name in the config, its path, or tercet:<name>.",
);

/** A blueprint as it is written, before what it extends is added. */
interface BlueprintSource {
  /** Names the blueprint in errors, and is unique among blueprints. */
  label: string;
  /** The file that the blueprint is in. Relative paths start from there, and `path` is its place within the file. */
  file: string;
  path: string[];
  written: Json;
}

function listShippedBlueprints(): string[] {
  return readdirSync(locateShippedFile("blueprints")).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);
}

/**
 * There is always a default one. The shipped blueprints are added only if the config does not set `default`. An
 * operator's own default may restrict tools or require approvals, and a goal must not escape that by naming a shipped
 * blueprint. The built-in default restricts nothing, so with it there is nothing to escape.
 */
export function loadBlueprints(config: Config, prices: Prices): Map<string, Blueprint> {
  const given = parseConfigSection(config, ["blueprints"], z.record(Name, Json), config.sections.blueprints);
  const providers = Object.keys(parseWrittenProviders(config));
  const file = config.path ?? "The config";
  const shipped = (Object.hasOwn(given, DEFAULT_BLUEPRINT) ? [] : listShippedBlueprints())
    .filter((name) => !Object.hasOwn(given, name))
    .map((name): [string, Json] => [name, `${SHIPPED_PREFIX}${name}`]);
  const sources = new Map(
    [...Object.entries({ [DEFAULT_BLUEPRINT]: {}, ...given }), ...shipped].map(
      ([name, written]): [string, BlueprintSource] => [
        name,
        { label: `blueprints.${name}`, file, path: ["blueprints", name], written },
      ],
    ),
  );
  // What `extends` means must not depend on whether the config has a default.
  const extendable = new Map(
    [...sources].filter(([name]) => name === DEFAULT_BLUEPRINT || Object.hasOwn(given, name)),
  );
  return new Map(
    [...sources].map(([name, source]) => {
      const chain = loadInheritanceChain(source, extendable);
      const [, ...bases] = chain.map(({ label }) => label);
      const what = `${file}${bases.length > 0 ? ` (with ${bases.join(", ")})` : ""}`;
      const merged = chain.reduceRight<JsonObject>((base, { own }) => merge(base, own, REPLACED_WHOLE), {});
      const blueprint = valueOrThrow(check(Blueprint, merged, ["blueprints", name]), what);
      const problems = findBlueprintProblems(blueprint).map((flaw) => `blueprints.${name}.${flaw}`);
      for (const provider of new Set(modelsOf(blueprint).map(({ provider }) => provider)))
        if (provider && !providers.includes(provider))
          problems.push(
            `blueprints.${name} names the provider ${provider}, which is not under providers; add it, or use one of: ${providers.join(", ")}`,
          );
      const costLimit = valueAt(merged, ["limits", "max_cost_usd"]);
      // A value that was left blank must not lift the limit.
      if (costLimit === null) problems.push(`blueprints.${name}.limits.max_cost_usd ${COST_LIMIT_ADVICE}`);
      // Under the default limit, only the blueprint's own goals are refused, so the others keep running.
      if (costLimit !== undefined)
        problems.push(
          ...findPriceProblems(blueprint, prices).map((text) => `blueprints.${name}.limits.${text}`),
        );
      throwIfProblems(problems, what);
      return [name, blueprint];
    }),
  );
}

interface InheritanceLink {
  label: string;
  own: JsonObject;
}

/** A blueprint, what it extends, and so on. */
function loadInheritanceChain(
  source: BlueprintSource,
  named: Map<string, BlueprintSource>,
  extendedBy: string[] = [],
): InheritanceLink[] {
  const { label, written, file, path } = source;
  if (extendedBy.includes(label))
    throw new InputError(`Blueprints extend each other in a circle: ${[...extendedBy, label].join(" -> ")}`);
  // In the config, a path alone stands for the blueprint that is there.
  const fields = typeof written === "string" && path.length > 0 ? { extends: written } : (written ?? {});
  const { extends: base, ...own } = valueOrThrow(check(JsonObject, fields, path), file);
  const reference = valueOrThrow(check(Extends.optional(), base, [...path, "extends"]), file);
  const bases = reference
    ? loadInheritanceChain(loadExtendedSource(reference, source, named), named, [...extendedBy, label])
    : [];
  return [{ label, own }, ...bases];
}

function loadExtendedSource(
  reference: string,
  from: BlueprintSource,
  named: Map<string, BlueprintSource>,
): BlueprintSource {
  const refuse = (known: string[]) =>
    new InputError(
      `${from.label} extends ${quote(reference)}, which does not exist. Give the path of a file, or one of: ${known.join(", ")}`,
    );
  if (reference.startsWith(SHIPPED_PREFIX)) {
    const name = reference.slice(SHIPPED_PREFIX.length);
    if (!listShippedBlueprints().includes(name))
      throw refuse(listShippedBlueprints().map((known) => `${SHIPPED_PREFIX}${known}`));
    return { ...readBlueprintFile(join(locateShippedFile("blueprints"), `${name}.yaml`)), label: reference };
  }
  if (!Name.safeParse(reference).success) return readBlueprintFile(resolve(dirname(from.file), reference));
  const source = named.get(reference);
  if (source) return source;
  throw refuse([...named.keys(), ...listShippedBlueprints().map((known) => `${SHIPPED_PREFIX}${known}`)]);
}

function readBlueprintFile(path: string): BlueprintSource {
  const written = Json.parse(parseStructured(readTextFile(path), path) ?? {});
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

/** The shipped blueprints are offered even if the config does not name them. */
export const namesBlueprint = ({ sections }: Config, name: string) =>
  valueAt(sections.blueprints ?? null, [name]) !== undefined;
