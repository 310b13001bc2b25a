import { escapeControlCharacters } from "@tercet/base";
import { describeChanges } from "@tercet/run";
import { EXIT } from "../../process/exit-codes.ts";
import { withFoundRun } from "../../session/find-run.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import { alignColumns, type Paint, paintFor, safeLine } from "../../terminal/style.ts";

interface DiffOptions {
  step?: string;
  checkpoint?: string;
  checkpoints?: boolean;
  json?: boolean;
}

export function main(
  givenRunId: string | undefined,
  { checkpoints, json, ...selection }: DiffOptions,
): Promise<number> {
  return withFoundRun(givenRunId, async ({ run_id: runId }, { client }) => {
    if (checkpoints) {
      const allCheckpoints = (await client.checkpoints(runId)).filter(
        ({ step_id }) => step_id === (selection.step ?? step_id),
      );
      const rows = allCheckpoints.map(({ id, step_id, attempt, tool, changed }) => [
        id,
        `${step_id}, attempt ${attempt}`,
        tool,
        safeLine(describeChanges(changed)),
      ]);
      if (json) printJson(allCheckpoints);
      else if (rows.length === 0) printNotice("No call has changed a file.");
      else print(alignColumns(rows).join("\n"));
      return EXIT.ok;
    }

    const { changed, patch } = await client.diff(runId, selection);
    const text = Buffer.from(patch).toString();
    if (json) printJson({ changed, patch: text });
    else if (changed.length === 0) printNotice("No file has changed.");
    else if (process.stdout.isTTY) print(formatPatch(text, paintFor(process.stdout)));
    // A pipe gets the patch byte for byte, so that `git apply` can read it.
    else process.stdout.write(patch);
    return EXIT.ok;
  });
}

const COLOURS = { d: "bold", "@": "cyan", "+": "green", "-": "red" } as const;

function formatPatch(patch: string, paint: Paint): string {
  const lines = escapeControlCharacters(
    patch.replace(/^GIT binary patch\n(?:(?!diff --git ).*\n)*/gm, "The file is binary.\n"),
  )
    .trimEnd()
    .split("\n");
  const colourOf = (line: string) => Object.entries(COLOURS).find(([start]) => line.startsWith(start))?.[1];
  return lines
    .map((line) => {
      const colour = colourOf(line);
      return colour ? paint(colour, line) : line;
    })
    .join("\n");
}
