import { readdirSync, readFileSync } from "node:fs";
import { streamOf, subjects } from "@tercet/bus";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { inRepository } from "./support/files.ts";
import { jsonSchemas } from "./support/published-schemas.ts";
import { misfitsOf } from "./support/schemas.ts";

const schemas = jsonSchemas();
const yamlIn = (folder) =>
  readdirSync(inRepository(folder), { recursive: true })
    .filter((path) => path.endsWith(".yaml") && !path.includes("node_modules"))
    .map((path) => [`${folder}/${path}`, parse(readFileSync(inRepository(`${folder}/${path}`), "utf8"))]);

test.each(Object.keys(schemas))("schemas/%s is up to date, or else: npm run schemas", async (path) => {
  await expect(`${JSON.stringify(schemas[path], null, 2)}\n`).toMatchFileSnapshot(
    inRepository(`schemas/${path}`),
  );
});

test("every stream's messages have a schema", () => {
  const streams = Object.values(subjects).map((subject) =>
    streamOf(subject.call?.(null, "x", "y") ?? subject),
  );
  const covered = Object.keys(schemas).map((path) => streamOf(path.replace(/^messages\/|\.json$/g, "")));
  expect(streams.filter((stream) => !covered.includes(stream))).toEqual(["goals", "goals"]);
});

test("every shipped blueprint, config and goal fits its schema", () => {
  for (const [path, blueprint] of yamlIn("blueprints"))
    expect(misfitsOf("blueprint", blueprint), path).toEqual([]);
  for (const [path, value] of yamlIn("examples"))
    expect(misfitsOf("goal" in value ? "goal" : "config", value), path).toEqual([]);
});

test("a schema names a typo, and lets an extending blueprint change or remove one key", () => {
  const withBlueprint = (blueprint) => misfitsOf("config", { blueprints: { mine: blueprint } });
  expect(withBlueprint({ executor: { modle: "x" } })).toContain(
    "/blueprints/mine/executor additionalProperties",
  );
  expect(misfitsOf("goal", { gaol: "x" })).toEqual([" required", " additionalProperties"]);
  const rubric = { criteria: { voice: null, fit: { weight: 5 } } };
  expect(withBlueprint({ extends: "tercet:content", critic: { rubric }, planning: null })).toEqual([]);
});
