import * as z from "zod";

/** How one file differs, for a person to read. */
export const FileDiff = z.object({
  path: z.string(),
  change: z.enum(["added", "modified", "deleted", "renamed"]),
  renamed_from: z.string().nullable(),
  mode_change: z.string().nullable().describe("Git's two modes, such as 100644 to 100755."),
  lines: z.object({ added: z.int(), removed: z.int() }).nullable().describe("Null for a binary file."),
  hunks: z.string().nullable().describe("With no header. Null if they must be asked for by the file's path."),
});
export type FileDiff = z.infer<typeof FileDiff>;
