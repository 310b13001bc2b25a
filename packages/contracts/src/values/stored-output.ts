import { OUTPUT_KEY } from "@tercet/base";
import * as z from "zod";

/** A larger output, or a larger tool result in a journal, is stored once and travels by reference. */
export const MAX_INLINE_OUTPUT_BYTES = 64 * 1024;

/** Stands in the place of a large value. */
export const StoredOutput = z.object({
  [OUTPUT_KEY]: z
    .string()
    .regex(/^[\w-]+\/[0-9a-f]{64}$/)
    .describe("The blob: a run's id and a SHA-256."),
  bytes: z.int(),
  is_text: z.boolean().describe("The blob is the text itself. Otherwise it is JSON."),
  start: z.string().describe("The beginning of it."),
  path: z.array(z.string()).optional().describe("Only this part is meant. Text is first read as JSON."),
});
export type StoredOutput = z.infer<typeof StoredOutput>;
