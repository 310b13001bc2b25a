import {
  check,
  escapePointerToken,
  InputError,
  isJsonObject,
  JsonObject,
  messageOf,
  pathOfArgument,
  pointersIn,
  pointerTokensOf,
  quote,
  valueOrThrow,
} from "@tercet/base";
import { Confirm, DeclaredRules, type ValueTest } from "@tercet/contracts";
import * as z from "zod";
import type { InputSchema, Tools } from "./tool.ts";

export interface CheckedTool {
  name: string;
  tool: Tools[string];
  input: InputSchema<unknown>;
  jsonSchema: Record<string, unknown>;
  rules: DeclaredRules;
}

/** The names that MCP allows. */
const TOOL_NAME = /^[\w.-]{1,128}$/;

const Settings = z.strictObject({
  description: z.string().min(1),
  input: z.unknown().optional(),
  effect: z.enum(["read", "idempotent", "write"]).default("write"),
  destructive: z.boolean().optional(),
  ...DeclaredRules.shape,
  confirm: z
    .strictObject({
      tool: z.string(),
      arguments: Confirm.shape.call.shape.arguments,
      shows: JsonObject.refine((fields) => Object.keys(fields).length > 0, "must name a field").optional(),
      made_if: Confirm.shape.made_if.optional(),
    })
    .optional(),
  run: z.custom((run) => typeof run === "function", "must be a function"),
});
type Settings = z.infer<typeof Settings>;

type ReadTool = Omit<CheckedTool, "rules"> & { settings: Settings; argumentNames: string[] };

/** Throws an `InputError` for a mistake in a definition, so that it shows when the server starts and not in a run. */
export function checkTools(tools: Tools): CheckedTool[] {
  const entries = Array.isArray(tools) ? [] : Object.entries(tools ?? {});
  if (entries.length === 0)
    throw new InputError("There are no tools to serve. Give them by name, as in { refund: tool({ … }) }.");
  const readTools = entries.map(([name, tool]) => readTool(name, tool));
  return readTools.map((one) => ({ ...one, rules: rulesOf(one, readTools) }));
}

const invalid = (name: string, problem: string) =>
  new InputError(`The tool ${name} is not valid:\n- ${problem}`);

function readTool(name: string, tool: Tools[string]): ReadTool {
  if (!TOOL_NAME.test(name))
    throw invalid(quote(name), "its name must be at most 128 letters, digits, _, - or .");
  if (typeof tool !== "object" || tool === null)
    throw invalid(name, "define it with tool({ description, run })");
  // A schema is no JSON, so it is kept from `check`.
  const settings = valueOrThrow(check(Settings, { ...tool, input: undefined }), `The tool ${name}`);
  const input = tool.input ?? z.object({});
  const jsonSchema = jsonSchemaOf(name, input);
  const { properties } = jsonSchema;
  const argumentNames = isJsonObject(properties) ? Object.keys(properties) : [];
  return { name, tool, input, jsonSchema, settings, argumentNames };
}

function jsonSchemaOf(name: string, input: InputSchema<unknown>): Record<string, unknown> {
  if (!input["~standard"]?.jsonSchema)
    throw invalid(name, "input must be a schema of zod 4.2 or later, such as z.object({ id: z.string() })");
  let schema: Record<string, unknown>;
  try {
    schema = input["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  } catch (error) {
    throw invalid(name, `input cannot be shown to a model: ${messageOf(error)}`);
  }
  if (schema.type !== "object")
    throw invalid(name, "input must be a z.object, with a field for each argument");
  return schema;
}

function rulesOf(write: ReadTool, siblings: ReadTool[]): DeclaredRules {
  const { effect, identity, identity_window, repeatable, confirm } = write.settings;
  const [writeRule] = Object.entries({ identity, identity_window, repeatable, confirm }).filter(
    ([, value]) => value !== undefined,
  );
  if (writeRule && effect !== "write")
    throw invalid(write.name, `${writeRule[0]} is only for a write, and its effect is ${effect}`);
  if (identity_window && !identity?.length) throw invalid(write.name, "identity_window needs an identity");
  if (repeatable && identity?.length)
    throw invalid(write.name, "a write with an identity is not repeatable; leave one of the two out");
  for (const argument of identity ?? []) requireArgument(write, "identity", pathOfArgument(argument)[0]);
  return { identity, identity_window, repeatable, confirm: confirm && confirmOf(confirm, write, siblings) };
}

function requireArgument({ name, argumentNames }: ReadTool, field: string, argument = ""): void {
  if (argumentNames.includes(argument)) return;
  const known = argumentNames.join(", ") || "none";
  throw invalid(name, `${field} names ${quote(argument)}, which is not one of its arguments (${known})`);
}

function confirmOf(
  { tool, arguments: given, shows, made_if }: NonNullable<Settings["confirm"]>,
  write: ReadTool,
  siblings: ReadTool[],
): Confirm {
  const reads = siblings.filter(({ settings }) => settings.effect === "read");
  const read = reads.find(({ name }) => name === tool);
  if (!read) {
    const known = reads.map(({ name }) => name).join(", ") || "none";
    throw invalid(
      write.name,
      `confirm.tool must be one of this server's reads (${known}), not ${quote(tool)}`,
    );
  }
  const test = shows ? testOfFields(shows) : made_if;
  if (!test || (shows && made_if)) throw invalid(write.name, "confirm needs either shows or made_if");

  const sharedNames = read.argumentNames.filter((name) => write.argumentNames.includes(name));
  const args = given ?? Object.fromEntries(sharedNames.map((name) => [name, { $from: pointerTo(name) }]));
  for (const [, argument] of pointersIn(args).map(pointerTokensOf))
    if (argument !== undefined) requireArgument(write, "confirm.arguments", argument);
  const { required } = read.jsonSchema;
  const missing = Array.isArray(required) ? required.filter((name) => !(name in args)) : [];
  if (missing.length > 0 && !("$from" in args))
    throw invalid(write.name, `confirm.arguments must give ${missing.join(", ")}, which ${tool} requires`);
  return { call: { tool, arguments: args }, made_if: test };
}

const pointerTo = (argument: string) => `/arguments/${escapePointerToken(argument)}`;

function testOfFields(fields: JsonObject): ValueTest {
  const properties = Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, { const: value }]),
  );
  // Without the type, any result that is not an object would pass.
  return { type: "json_schema", expected: { type: "object", required: Object.keys(fields), properties } };
}
