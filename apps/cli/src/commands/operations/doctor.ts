import { escapeControlCharacters, InputError } from "@tercet/base";
import { resolveFolder } from "@tercet/workspace";
import { runDiagnosis } from "../../diagnosis/diagnose.ts";
import type { Finding } from "../../diagnosis/finding.ts";
import type { DiagnosisFlags } from "../../diagnosis/sandbox-findings.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { print, printJson } from "../../terminal/output.ts";
import { indent, paintFor } from "../../terminal/style.ts";

const STATUS_MARKS = { ok: ["green", "✓"], warning: ["yellow", "!"], problem: ["red", "✗"] } as const;
const TEXT_COLUMN = 15;

export async function main({ json, ...flags }: DiagnosisFlags & { json?: boolean }): Promise<number> {
  if (flags.workspace !== undefined) await resolveFolder(flags.workspace);
  else if (flags.setup !== undefined)
    throw new InputError("--setup says how to try a folder. Name the folder with --workspace.");
  const paint = paintFor(process.stdout);
  const findings: Finding[] = [];
  for await (const finding of runDiagnosis(process.env, flags)) {
    findings.push(finding);
    const [colour, mark] = STATUS_MARKS[finding.status];
    const text = indent(
      escapeControlCharacters([finding.detail, finding.fix].filter(Boolean).join("\n")),
      TEXT_COLUMN,
    ).trimStart();
    if (!json) print(`${paint(colour, mark)} ${finding.check.padEnd(TEXT_COLUMN - 2)}${text}`);
  }
  const ok = findings.every(({ status }) => status !== "problem");
  if (json) printJson({ ok, findings });
  return ok ? EXIT.ok : EXIT.failed;
}
