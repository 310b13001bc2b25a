import type { Json, JsonObject } from "@tercet/base";
import type { ValueTest } from "@tercet/contracts";

/**
 * The part of a zod schema that is used: the Standard Schema interface. Naming zod's own types would tie a user's
 * program to Tercet's version of zod.
 */
export interface InputSchema<Arguments> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Validation<Arguments> | Promise<Validation<Arguments>>;
    readonly jsonSchema: { readonly input: (options: { target: string }) => Record<string, unknown> };
    readonly types?: { readonly output: Arguments } | undefined;
  };
}

type Validation<Arguments> =
  | { readonly value: Arguments; readonly issues?: undefined }
  | { readonly issues: readonly { readonly message: string }[] };

export interface CallContext {
  /** A repeat of a write that was in doubt has the same key as its first try. */
  idempotencyKey: string;
  /** The run that makes the call. It is absent if the caller is not Tercet. */
  runId?: string;
  /** The run's scope, if it has one. No model can change it. */
  scope?: string;
  /** Aborts when the caller stops waiting for the result. */
  signal: AbortSignal;
}

/** A read that shows whether a write was made. */
export type ToolConfirm = {
  /** A tool of the same server whose effect is `read`, by its own name. */
  tool: string;
  /** By default, the read is given each of the write's arguments whose name it also takes. */
  arguments?: JsonObject;
} & (
  | {
      /** The fields that the read's result has once the write is made, such as `{ refunded: true }`. */
      shows: Record<string, Json>;
      made_if?: never;
    }
  | { made_if: ValueTest; shows?: never }
);

export interface Tool<Arguments = Record<string, unknown>> {
  /** What the models read in order to choose the tool. */
  description: string;
  /** A `z.object`. Without one, the tool takes no arguments. */
  input?: InputSchema<Arguments>;
  /** By default `write`: a call could do harm if it were made twice. */
  effect?: "read" | "idempotent" | "write";
  /** With `false`, a call needs no approval unless the operator's config asks for one. */
  destructive?: boolean;
  /** The arguments that say which thing a write is about, by name or by JSON pointer. */
  identity?: NoInfer<Extract<keyof Arguments, string> | `/${string}`>[];
  /** How long a write keeps its identity: a time such as `10m`, or `run`. */
  identity_window?: string;
  /** The write may be made again with the same arguments, as a click may. */
  repeatable?: boolean;
  confirm?: ToolConfirm;
  /** Returns text or any JSON. Throw a `Refusal` if nothing was changed. */
  run(args: NoInfer<Arguments>, context: CallContext): unknown;
}

/** A server's tools, by name. */
export type Tools = Record<string, Omit<Tool<unknown>, "identity"> & { identity?: string[] }>;

export interface ServerOptions {
  /** Advice on using the tools together, which the models are shown. */
  instructions?: string;
}

/** Gives `run` and `identity` their types from `input`. The definition is checked when it is served. */
export function tool<Arguments = Record<never, never>>(definition: Tool<Arguments>): Tool<Arguments> {
  return definition;
}

/** Throw this to turn a call down before changing anything. After any other error, a write is in doubt. */
export class Refusal extends Error {
  override name = "Refusal";
}
