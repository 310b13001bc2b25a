import { countWithNoun, escapeControlCharacters, tryParseJson } from "@tercet/base";
import type { RunView } from "@tercet/contracts";
import * as z from "zod";
import { indent, type Paint, safeLine } from "../terminal/style.ts";

const Severity = z.enum(["blocker", "major", "minor"]);

/** The output of `code-review`, and of any blueprint that keeps its format. */
const Review = z.object({
  summary: z.string(),
  findings: z.array(
    z.object({
      path: z.string(),
      line: z.number(),
      severity: Severity,
      problem: z.string(),
      fix: z.string(),
    }),
  ),
});
type Review = z.infer<typeof Review>;

const COLOURS = { blocker: "red", major: "yellow", minor: "dim" } as const;

/** Those of a run's outputs that are reviews, by their steps' ids. */
export function reviewsIn({ output }: RunView): Map<string, Review> {
  return new Map(
    Object.entries(output ?? {}).flatMap(([id, value]) => {
      const review = Review.safeParse(typeof value === "string" ? tryParseJson(value) : value).data;
      return review ? [[id, review] as const] : [];
    }),
  );
}

export const hasBlocker = (run: RunView) =>
  [...reviewsIn(run).values()].some(({ findings }) =>
    findings.some(({ severity }) => severity === "blocker"),
  );

/** The worst findings come first. Each starts with `path:line`, which terminals and editors can follow. */
export function formatReview({ summary, findings }: Review, paint: Paint): string {
  const groups = Severity.options.map((severity) => ({
    severity,
    members: findings.filter((finding) => finding.severity === severity),
  }));
  const paragraphs = groups
    .flatMap(({ members }) => members)
    .map(({ path, line, severity, problem, fix }) => {
      const details = indent(escapeControlCharacters(`${problem.trim()}\nFix: ${fix.trim()}`), 2);
      return `${paint("bold", `${safeLine(path)}:${line}`)}: ${paint(COLOURS[severity], severity)}\n${details}`;
    });
  const counts = groups.flatMap(({ severity, members }) =>
    members.length > 0 ? [`${members.length} ${severity}`] : [],
  );
  const total =
    findings.length > 0
      ? `${countWithNoun(findings.length, "finding")}: ${counts.join(", ")}.`
      : "No findings.";
  return [escapeControlCharacters(summary.trim()), ...paragraphs, total].join("\n\n");
}
