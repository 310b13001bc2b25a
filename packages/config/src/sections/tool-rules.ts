import { InputError, isJsonObject, Json, messageOf, quote } from "@tercet/base";
import {
  type Approval,
  ApprovalConditions,
  Confirm,
  compileValueTest,
  Effect,
  FixedApproval,
  Milliseconds,
  Text,
  WORKSPACE_SERVER,
  WriteRules,
} from "@tercet/contracts";
import { compilePattern, OverLimitError } from "@tercet/matching";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";
import { isInUse, type ServerEntry } from "../servers/server-entries.ts";

const NoConfirm = z.literal(false, "must be an object with call and made_if, or false");

export const toolRuleSchema = (
  approval: z.ZodType<Approval>,
  confirm: z.ZodType<Confirm | false> = z.union([Confirm, NoConfirm]),
) =>
  z.strictObject({
    effect: Effect.exclude(["workspace"]).optional(),
    approval: approval.optional(),
    ...WriteRules.partial().shape,
    confirm: confirm
      .optional()
      .describe(
        "A read that shows whether a write was made. False turns off the one that the tool declares.",
      ),
    timeout: Milliseconds.optional(),
    polling: z.boolean().optional(),
  });

export type ToolRule = z.infer<ReturnType<typeof toolRuleSchema>>;

export function parseRules(config: Config, entries: ServerEntry[]): Record<string, ToolRule> {
  const written = parseConfigSection(config, ["tools"], z.record(Text, Json), config.sections.tools);
  // These come first, so that every rule of the config overrides them. The `?` keeps their keys apart from the config's.
  const timeouts = entries
    .filter(isInUse)
    .flatMap(({ name, timeoutMs }) => (timeoutMs ? [[`${name}__?*`, { timeout: timeoutMs }] as const] : []));
  const rules = new Map<string, ToolRule>();
  for (const [key, value] of Object.entries(written)) {
    // A union would hide which of its forms the mistake is in.
    const schema = toolRuleSchema(
      isJsonObject(value) && isJsonObject(value.approval) ? ApprovalConditions : FixedApproval,
      isJsonObject(value) && isJsonObject(value.confirm) ? Confirm : NoConfirm,
    );
    const rule = parseConfigSection(config, ["tools", key], schema.superRefine(withinLimits), value);
    const pattern = patternOf(key, entries);
    if (rules.has(pattern)) throw new InputError(`Two rules under tools are for ${pattern}. Keep one.`);
    if (!isOnlyForUnusedServer(pattern, entries)) rules.set(pattern, rule);
  }
  return Object.fromEntries([...timeouts.filter(([pattern]) => !rules.has(pattern)), ...rules]);
}

/** Such a rule waits for its server to be enabled, and is not reported as matching nothing. */
function isOnlyForUnusedServer(pattern: string, entries: ServerEntry[]): boolean {
  const owner = entries.find(({ name }) => pattern.startsWith(`${name}__`));
  const inUse = [WORKSPACE_SERVER, ...entries.filter(isInUse).map(({ name }) => name)];
  // A name may hold `__` itself, so the tools of `a__b` start as those of `a` do.
  return (
    owner !== undefined &&
    !inUse.some((name) => pattern.startsWith(`${name}__`) || `${name}__`.startsWith(`${owner.name}__`))
  );
}

/** A glob such as `com.example/*` would match nothing, because the server's tools have another name. */
function patternOf(key: string, entries: ServerEntry[]): string {
  const renamed = entries.filter(({ name, writtenName }) => name !== writtenName);
  const owner = renamed.find(({ writtenName }) => key.startsWith(`${writtenName}__`));
  if (owner) return `${owner.name}${key.slice(owner.writtenName.length)}`;
  const [start = ""] = key.split(/__|[*?{[]/);
  const meant = /[^\w-]/.test(start) && renamed.find(({ writtenName }) => writtenName.startsWith(start));
  if (!meant) return key;
  throw new InputError(
    `The rule ${quote(key)} under tools can match nothing. The tools of ${quote(meant.writtenName)} are named ${meant.name}__<tool>.`,
  );
}

function withinLimits({ approval, confirm }: ToolRule, context: z.RefinementCtx): void {
  try {
    if (confirm) compileValueTest(confirm.made_if);
    for (const { matches } of typeof approval === "object" ? Object.values(approval) : [])
      if (matches) compilePattern(matches);
  } catch (error) {
    if (error instanceof OverLimitError)
      context.addIssue(`is too costly to check: ${messageOf(error)}; simplify it`);
  }
}
