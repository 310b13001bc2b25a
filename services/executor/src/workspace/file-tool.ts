import type { JsonObject } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import type { JournalEntry } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import type { Repository } from "@tercet/workspace";
import * as z from "zod";

/**
 * The files as a tool sees them: on disk under `root`, and as a git `tree` that leaves out the ignored files.
 */
export interface FileToolContext {
  root: string;
  tree: string;
  /** The accepted files, from which the step's changes are measured. */
  acceptedTree: string;
  repository: Repository;
  redactor: Redactor;
  /** The attempt's journal, which says what its model has been shown. */
  journalEntries: readonly JournalEntry[];
  signal: AbortSignal;
}

export interface FileToolReply {
  text: string;
  /** What a `call` step outputs, if that is not the text that models are shown. */
  structured?: string;
  note?: string;
}

export interface FileTool {
  description: string;
  input_schema: JsonObject;
  mutates: boolean;
  run(args: JsonObject, context: FileToolContext): Promise<FileToolReply>;
}

export function defineFileTool<Shape extends z.ZodRawShape>(
  { description, shape, mutates = false }: { description: string; shape: Shape; mutates?: boolean },
  run: (args: z.infer<z.ZodObject<Shape>>, context: FileToolContext) => Promise<FileToolReply>,
): FileTool {
  const schema = z.object(shape);
  return {
    description,
    mutates,
    input_schema: answerSchema(schema),
    run: (args, context) => run(schema.parse(args), context),
  };
}
