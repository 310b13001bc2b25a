import { type Checked, type CriterionResult, check, type Json, type Rubric, Score } from "@tercet/contracts";
import * as z from "zod";

/** The part of an answer that a rubric adds. Its names are the rubric's, so the API lets no other through. */
export function scoresShape({ criteria }: Rubric) {
  const scored = z.object({ name: z.enum(Object.keys(criteria)), why: z.string(), score: z.number() });
  return { scores: z.array(scored) };
}

export interface Scoring {
  results: CriterionResult[];
  /** The weighted mean. */
  score: number;
}

const Scores = z.object({ scores: z.array(z.object({ name: z.string(), why: z.string(), score: Score })) });

/** The model only scores. It is never shown a threshold, so it cannot steer for one. */
export function readScores(answer: Json, { criteria, min_score }: Rubric): Checked<Scoring> {
  const checked = check(Scores, answer);
  if (!checked.ok) return checked;
  const results: CriterionResult[] = [];
  const problems: string[] = [];
  let [total, weights] = [0, 0];
  for (const [name, { weight, threshold }] of Object.entries(criteria)) {
    const [given, second] = checked.value.scores.filter((entry) => entry.name === name);
    if (!given || second) problems.push(`scores needs exactly one entry for ${name}`);
    else {
      results.push(resultOf(name, given.score, threshold, given.why));
      total += given.score * weight;
      weights += weight;
    }
  }
  if (problems.length > 0) return { ok: false, problems };

  // Rounded as it is shown, so that a mean of 7 never fails a minimum of 7 by a rounding error.
  const score = Math.round((total / weights) * 100) / 100;
  if (min_score !== undefined) {
    const weakest = checked.value.scores.toSorted((a, b) => a.score - b.score)[0];
    results.push(
      resultOf("weighted score", score, min_score, `Weakest is ${weakest?.name}. ${weakest?.why}`),
    );
  }
  return { ok: true, value: { results, score } };
}

function resultOf(name: string, score: number, threshold: number, why: string): CriterionResult {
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
