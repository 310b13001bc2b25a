import * as z from "zod";

export const MAX_OUTPUT_TOKENS = 128_000;

const CacheMarker = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() });
export type CacheMarker = z.infer<typeof CacheMarker>;

const cacheable = { cache_control: CacheMarker.nullish() };

const TextBlock = z.strictObject({
  type: z.literal("text"),
  text: z.string().regex(/\S/, "text content blocks must contain non-whitespace text"),
  citations: z.unknown().optional(),
  ...cacheable,
});

const ImageBlock = z.strictObject({
  type: z.literal("image"),
  source: z.strictObject({
    type: z.literal("base64"),
    media_type: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
    data: z.base64(),
  }),
  ...cacheable,
});

const Block = z.discriminatedUnion("type", [
  TextBlock,
  ImageBlock,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: z.string().regex(/^[\w-]+$/),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    caller: z.unknown().optional(),
    ...cacheable,
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: z.union([z.string(), z.array(z.union([TextBlock, ImageBlock]))]).optional(),
    is_error: z.boolean().optional(),
    ...cacheable,
  }),
]);
export type Block = z.infer<typeof Block>;

const asBlocks = (content: unknown) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const Message = z.strictObject({
  role: z.enum(["user", "assistant"]),
  content: z.preprocess(asBlocks, z.array(Block).min(1)),
});
export type Message = z.infer<typeof Message>;

const Schema = z.record(z.string(), z.unknown());

/**
 * The part of the Messages API that this server supports. Like the real API, the server refuses any other
 * field.
 */
export const ModelRequest = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1).max(MAX_OUTPUT_TOKENS),
  messages: z.array(Message).min(1),
  system: z.preprocess(asBlocks, z.array(TextBlock)).optional(),
  tools: z
    .array(
      z.strictObject({
        name: z.string().regex(/^[\w-]{1,64}$/),
        description: z.string().optional(),
        input_schema: Schema,
        ...cacheable,
      }),
    )
    .optional(),
  tool_choice: z.object({ type: z.enum(["auto", "none"], "forced tool use is not supported") }).optional(),
  thinking: z
    .strictObject({ type: z.literal("adaptive", "thinking cannot be budgeted or turned off") })
    .optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).nullish(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: Schema }).nullish(),
    })
    .optional(),
  metadata: Schema.optional(),
  stream: z.boolean().optional(),
  ...cacheable,
});
export type ModelRequest = z.infer<typeof ModelRequest>;
