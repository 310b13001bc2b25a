import { type Checked, check, type Environment } from "@tercet/base";
import { Name, Price, type Prices, Text } from "@tercet/contracts";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";
import { HeaderValue, HttpAddress, textWithVariables } from "../variables.ts";

const Tokens = z.int().min(1);

/** This becomes part of a host's name. */
const HostLabel = z.string().regex(/^[a-z\d][a-z\d-]*$/i, "must hold only letters, digits and hyphens");

const BaseUrl = HttpAddress.refine((address) => {
  const { username, password, search } = new URL(address);
  return !username && !password && !search;
}, "must not hold a user, a password or a query; give credentials as api_key or headers");

/** Without an environment, a text that has variables is left as it is written, and is not checked. */
export function providerSchema(env?: Environment) {
  const text = (rule: z.ZodType<string, string> = Text): z.ZodType<string> =>
    env
      ? textWithVariables(env).pipe(rule)
      : z.string().superRefine((written, context) => {
          const issues = written.includes("${") ? [] : (rule.safeParse(written).error?.issues ?? []);
          for (const { message } of issues) context.addIssue(message);
        });
  const model = z.strictObject({
    id: text().optional().describe("The provider's own name for the model, such as a deployment or an ARN."),
    context_window: Tokens.optional().describe("The most tokens that the model reads."),
    max_output_tokens: Tokens.optional().describe("The most tokens that the model writes in one turn."),
    price: Price.optional(),
  });
  const common = {
    base_url: text(BaseUrl).optional(),
    headers: z.record(Text, text(HeaderValue)).default({}),
    structured_output: z
      .enum(["native", "prompt"])
      .default("native")
      .describe(
        "With prompt, the answer's schema goes in the prompt. Use it for a server that drops the schema.",
      ),
    models: z.record(Text, model).default({}).describe("By the name that blueprints use."),
  };
  const api_key = text().optional();
  return z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("anthropic"), api_key, ...common }),
    z.strictObject({
      type: z.literal("bedrock"),
      region: text(HostLabel).optional(),
      inference_profile: text(HostLabel)
        .optional()
        .describe("The prefix of model ids, such as eu or global."),
      api_key,
      ...common,
    }),
    z.strictObject({
      type: z.literal("vertex"),
      region: text(HostLabel).optional(),
      project: text().optional(),
      ...common,
    }),
    z.strictObject({ type: z.literal("foundry"), resource: text(HostLabel).optional(), api_key, ...common }),
  ]);
}

export type Provider = z.infer<ReturnType<typeof providerSchema>>;

/**
 * By name. A provider whose variables are missing has problems in place of settings. Only the tasks that use that
 * provider fail, so a service needs no secrets for the providers of other roles.
 */
export type Providers = Map<string, Checked<Provider>>;

/** The providers as they are written, which needs no environment variables. */
export function parseWrittenProviders(config: Config): Record<string, Provider> {
  const schema = z.record(Name, providerSchema());
  return {
    default: providerSchema().parse({ type: "anthropic" }),
    ...parseConfigSection(config, ["providers"], schema, config.sections.providers),
  };
}

export function loadProviders(config: Config, env: Environment): Providers {
  return new Map(
    Object.entries(parseWrittenProviders(config)).map(([name, written]) => [
      name,
      check(providerSchema(env), written, ["providers", name]),
    ]),
  );
}

/** The prices that hold at one provider only, each under the name `<provider>/<model>`. */
export function providerPricesOf(config: Config): Prices {
  return Object.fromEntries(
    Object.entries(parseWrittenProviders(config)).flatMap(([provider, { models }]) =>
      Object.entries(models).flatMap(([model, { price }]) =>
        price ? [[`${provider}/${model}`, price]] : [],
      ),
    ),
  );
}
