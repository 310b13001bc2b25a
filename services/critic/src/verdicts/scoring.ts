import { type Checked, check, type Json } from "@tercet/base";
import { type CriterionResult, type Rubric, Score } from "@tercet/contracts";
import * as z from "zod";

/**
 * The fields that a rubric adds to the answer's schema. The names are an enum of the rubric's criteria, so
 * the API lets no other name through.
 */
export function scoresShape({ criteria }: Rubric) {
  const scoreEntry = z.object({ name: z.enum(Object.keys(criteria)), why: z.string(), score: z.number() });
  return { scores: z.array(scoreEntry) };
}

export interface Scoring {
  results: CriterionResult[];
  /** The weighted mean. */
  score: number;
}

const Scores = z.object({ scores: z.array(z.object({ name: z.string(), why: z.string(), score: Score })) });

/**
 * Compares the model's scores with the rubric's thresholds. The model is never shown a threshold, so it
 * cannot aim for one.
 */
export function parseScores(answer: Json, { criteria, min_score }: Rubric): Checked<Scoring> {
  const parsed = check(Scores, answer);
  if (!parsed.ok) return parsed;
  const results: CriterionResult[] = [];
  const problems: string[] = [];
  let [total, weights] = [0, 0];
  for (const [name, { weight, threshold }] of Object.entries(criteria)) {
    const [entry, duplicate] = parsed.value.scores.filter((candidate) => candidate.name === name);
    if (!entry || duplicate) problems.push(`scores needs exactly one entry for ${name}`);
    else {
      results.push(scoreResultOf(name, entry.score, threshold, entry.why));
      total += entry.score * weight;
      weights += weight;
    }
  }
  if (problems.length > 0) return { ok: false, problems };

  // The mean is rounded as it will be shown, so that a mean of 7 never fails a minimum of 7 through a
  // rounding error.
  const score = Math.round((total / weights) * 100) / 100;
  if (min_score !== undefined) {
    const weakest = parsed.value.scores.toSorted((a, b) => a.score - b.score)[0];
    results.push(
      scoreResultOf("weighted score", score, min_score, `Weakest is ${weakest?.name}. ${weakest?.why}`),
    );
  }
  return { ok: true, value: { results, score } };
}

function scoreResultOf(name: string, score: number, threshold: number, why: string): CriterionResult {
  const expected = `a score of at least ${threshold}`;
  return {
    name,
    passed: score >= threshold,
    score,
    by_model: true,
    expected,
    actual: `scored ${score}. ${why}`,
  };
}
