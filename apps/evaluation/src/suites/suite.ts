import { dirname, resolve } from "node:path";
import { check, InputError, isJsonObject, Json, JsonObject, valueOrThrow } from "@tercet/base";
import { parseStructured, readTextFile } from "@tercet/config";
import { Goal, Name, Result, Step, Text, WorkspacePath } from "@tercet/contracts";
import { needsWorkspace } from "@tercet/run";
import * as z from "zod";
import { Rows } from "./rows.ts";

/** The contents of files, by path. A value that is not text is written as JSON. */
const Files = z.record(WorkspacePath, Json);
export type Files = z.infer<typeof Files>;

const Expectation = z
  .strictObject({
    file: WorkspacePath.optional(),
    /**
     * Among the file's records that match `where`, there must be exactly one record for each entry of this
     * list, and no other record.
     */
    records: z.array(JsonObject).optional(),
    where: JsonObject.optional(),
    contains: z.string().min(1).optional(),
    unchanged: z.literal(true).optional(),
    command: Text.optional(),
    /** These files are added before the command runs. They are for tests that the run never saw. */
    files: Files.optional(),
  })
  .refine(
    ({ file, records, where, contains, unchanged, command, files }) =>
      [records, contains, unchanged, command].filter(Boolean).length === 1 &&
      Boolean(file) !== Boolean(command) &&
      (records || !where) &&
      (command || !files),
    "needs a file with one of records, contains or unchanged, or else a command",
  );
export type Expectation = z.infer<typeof Expectation>;

const WorldCase = z.strictObject({
  name: Name,
  ...Goal.pick({ goal: true, input: true, blueprint: true, limits: true, plan: true }).shape,
  /** A folder, relative to the suite's file. Each trial gets a copy of the folder, with `files` added. */
  world: Text.optional(),
  files: Files.default({}),
  /**
   * Whether the world is uploaded as the run's workspace. The run's changes are then written back to the
   * world.
   */
  workspace: z.boolean().default(false),
  /**
   * A call that waits for approval is denied if its arguments have all the fields of one of these objects.
   */
  deny: z.array(JsonObject).default([]),
  /** The reply to the planner's first question. */
  reply: Text.optional(),
  expect: z.array(Expectation).min(1),
});
export type WorldCase = z.infer<typeof WorldCase>;

const ToolCall = z.strictObject({ tool: Name, arguments: JsonObject.default({}) });

const RecordedCall = ToolCall.extend({
  result: Json.optional(),
  rows: Rows.optional(),
  ok: z.boolean().default(true),
  effect: z.enum(["read", "write"]).default("read"),
}).refine(
  ({ result, rows }) => (result === undefined) !== (rows === undefined),
  "needs either a result or rows, and not both",
);

const CriticCase = z
  .strictObject({
    name: Name,
    /** A name for what is wrong with the result or the proposal, or `none` if it should be accepted. */
    fault: Name,
    goal: Text.optional(),
    input: Json.optional(),
    step: Step.pick({ description: true, done_when: true, criteria: true }).refine(
      (step) => !needsWorkspace({ id: "", ...step }),
      "has a criterion that needs a workspace, and a result has none",
    ),
    calls: z.array(RecordedCall).default([]),
    /** The writes that the executor asks for after `calls`. They are put to the write check. */
    proposed: z.array(ToolCall).min(1).optional(),
    output: Json.optional(),
    /** The default is `completed`. */
    status: Result.shape.status.optional(),
    /** The tools that the result claims to have called. The default is the tools in `calls`. */
    claimed_calls: z.array(z.string()).optional(),
  })
  .refine(
    ({ output, proposed }) => (output === undefined) !== (proposed === undefined),
    "needs either an output or proposed calls, and not both",
  )
  .refine(
    ({ proposed, status, claimed_calls }) => !(proposed && (status || claimed_calls)),
    "has proposed calls, so it has no result yet and cannot have a status or claimed_calls",
  );
export type CriticCase = z.infer<typeof CriticCase>;

const commonFields = {
  config: Text.optional(),
  /** The lowest pass^k with which the suite passes. */
  threshold: z.number().min(0).max(1).default(1),
};
const WorldSuite = z.strictObject({ ...commonFields, cases: z.array(WorldCase).min(1) });
const CriticSuite = z.strictObject({
  ...commonFields,
  blueprint: Name.optional(),
  results: z.array(CriticCase).min(1),
});

export type Suite = { path: string } & (z.infer<typeof WorldSuite> | z.infer<typeof CriticSuite>);

/** Reads and checks a suite, and makes the paths in it absolute. */
export function readSuite(path: string): Suite {
  const text = readTextFile(path);
  const value = parseStructured(text, path) ?? {};
  const suite =
    isJsonObject(value) && "results" in value
      ? valueOrThrow(check(CriticSuite, value), path)
      : valueOrThrow(check(WorldSuite, value), path);
  const names = ("cases" in suite ? suite.cases : suite.results).map(({ name }) => name);
  const duplicateName = names.find((name, index) => names.indexOf(name) < index);
  if (duplicateName)
    throw new InputError(`${path} has two cases named ${duplicateName}. Give each its own name.`);

  const resolveFromSuite = (relative: string | undefined) => relative && resolve(dirname(path), relative);
  const location = { path, config: resolveFromSuite(suite.config) };
  if ("results" in suite) return { ...suite, ...location };
  return {
    ...suite,
    ...location,
    cases: suite.cases.map((suiteCase) => ({ ...suiteCase, world: resolveFromSuite(suiteCase.world) })),
  };
}
