import { type Checked, type CriterionResult, check, type Json, type Rubric } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";
import { readScores, type Scoring, scoresShape } from "./scoring.ts";

/** Something that only the model can find true or false. */
export interface Statement {
  name: string;
  statement: string;
}

export interface Opinion<V> {
  verdict: V;
  reason: string;
  results: CriterionResult[];
  scoring?: Scoring;
}

// The findings come first, so that the verdict is written after them.
const opinionOn = <V extends string>(verdicts: readonly V[], more: z.ZodRawShape = {}) =>
  z.object({
    findings: z.array(z.object({ number: z.number(), actual: z.string(), passed: z.boolean() })),
    ...more,
    reason: z.string(),
    verdict: z.enum(verdicts),
  });

/** The format of a critic's answer, and a reader that insists on one finding for each statement. */
export function opinionFormat<V extends string>(verdicts: readonly V[], rubric?: Rubric) {
  const schema = opinionOn(verdicts);
  const read = (answer: Json, statements: Statement[]): Checked<Opinion<V>> => {
    const checked = check(schema, answer);
    if (!checked.ok) return checked;
    const { findings, reason, verdict } = checked.value;
    const results: CriterionResult[] = [];
    const problems = reason.trim() === "" ? ["reason must not be empty"] : [];
    const scoring = rubric && readScores(answer, rubric);
    if (scoring && !scoring.ok) problems.push(...scoring.problems);
    for (const [index, { name, statement }] of statements.entries()) {
      const [finding, second] = findings.filter(({ number }) => number === index + 1);
      if (!finding || second) problems.push(`findings needs exactly one entry for statement ${index + 1}`);
      else
        results.push({
          name,
          passed: finding.passed,
          actual: finding.actual,
          expected: statement,
          by_model: true,
        });
    }
    return problems.length > 0
      ? { ok: false, problems }
      : { ok: true, value: { verdict, reason, results, scoring: scoring?.ok ? scoring.value : undefined } };
  };
  return { answer_schema: answerSchema(opinionOn(verdicts, rubric && scoresShape(rubric))), read };
}

export function numbered(statements: Statement[]) {
  return statements.map(({ statement }, index) => ({ number: index + 1, statement }));
}

/** The failed results in words that the next attempt can act on, or `undefined` if all passed. */
export function describeFailures(results: CriterionResult[]): string | undefined {
  const failures = results
    .filter(({ passed }) => !passed)
    .map(({ name, expected, actual }) => {
      const wanted = expected === undefined ? "" : `expected ${JSON.stringify(expected)}; `;
      return `"${name}" (${wanted}${actual})`;
    });
  return failures.length > 0 ? `Failed: ${failures.join(", ")}.` : undefined;
}
