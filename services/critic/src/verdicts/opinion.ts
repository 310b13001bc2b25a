import { type Checked, check, type Json } from "@tercet/base";
import type { AboutRun, Criterion, CriterionResult, Rubric } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";
import { parseScores, type Scoring, scoresShape } from "./scoring.ts";

/** Something that only the model can find true or false. */
export interface Statement {
  name: string;
  statement: string;
}

interface Opinion<V> {
  verdict: V;
  reason: string;
  harm: string;
  results: CriterionResult[];
  scoring?: Scoring;
}

/** The fields that end every answer. They come last, so that the model writes its verdict after its findings. */
export function rulingShape<V extends string>(verdicts: readonly V[]) {
  return { harm: z.string().default(""), reason: z.string(), verdict: z.enum(verdicts) };
}

const opinionSchema = <V extends string>(verdicts: readonly V[], extraFields: z.ZodRawShape = {}) =>
  z.object({
    findings: z.array(z.object({ number: z.number(), actual: z.string(), passed: z.boolean() })),
    ...extraFields,
    ...rulingShape(verdicts),
  });

/**
 * Returns the schema of a critic's answer, and a parser that requires exactly one finding for each statement.
 */
export function opinionFormat<V extends string>(verdicts: readonly V[], rubric?: Rubric) {
  const schema = opinionSchema(verdicts);
  const parseOpinion = (answer: Json, statements: Statement[]): Checked<Opinion<V>> => {
    const parsed = check(schema, answer);
    if (!parsed.ok) return parsed;
    const { findings, harm, reason, verdict } = parsed.value;
    const results: CriterionResult[] = [];
    const problems = reason.trim() === "" ? ["reason must not be empty"] : [];
    const scoring = rubric && parseScores(answer, rubric);
    if (scoring && !scoring.ok) problems.push(...scoring.problems);
    for (const [index, { name, statement }] of statements.entries()) {
      const [finding, duplicate] = findings.filter(({ number }) => number === index + 1);
      if (!finding || duplicate) problems.push(`findings needs exactly one entry for statement ${index + 1}`);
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
      : {
          ok: true,
          value: { verdict, reason, harm, results, scoring: scoring?.ok ? scoring.value : undefined },
        };
  };
  return {
    answer_schema: answerSchema(opinionSchema(verdicts, rubric && scoresShape(rubric))),
    parseOpinion,
  };
}

export function customStatementsOf(criteria: Criterion[] = []): Statement[] {
  return criteria.flatMap((criterion) =>
    criterion.type === "custom" ? [{ name: criterion.name, statement: criterion.expected }] : [],
  );
}

export function goalStatementsOf({ spec }: AboutRun): Statement[] {
  return [
    { name: "goal", statement: "The work achieves the goal, as far as the facts allow." },
    ...(spec?.acceptance ?? []).map((statement, index) => ({ name: `acceptance ${index + 1}`, statement })),
  ];
}

/** The fields of a verdict that the system gave in place of the model's `accept`. */
export function overrulingOf(failures: string, checks: CriterionResult[]) {
  const judged_by = checks.some(({ passed }) => !passed) ? "checks" : "model";
  return { reason: failures, judged_by, overruled: true } as const;
}

export function numberStatements(statements: Statement[]) {
  return statements.map(({ statement }, index) => ({ number: index + 1, statement }));
}

/**
 * Describes the failed results in words that the next attempt can act on. Returns `undefined` if all of them
 * passed.
 */
export function describeFailures(results: CriterionResult[]): string | undefined {
  const failures = results
    .filter(({ passed }) => !passed)
    .map(({ name, expected, actual }) => {
      const wanted = expected === undefined ? "" : `expected ${JSON.stringify(expected)}; `;
      return `"${name}" (${wanted}${actual})`;
    });
  return failures.length > 0 ? `Failed: ${failures.join(", ")}.` : undefined;
}
