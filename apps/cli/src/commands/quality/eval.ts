import { setMaxListeners } from "node:events";
import { writeFileSync } from "node:fs";
import { counted, InputError, messageOf } from "@tercet/contracts";
import { readSuite, reportOn, runTrials, type SuiteReport, type Trial } from "@tercet/evaluation";
import { withPrivateBus } from "@tercet/local-stack";
import picomatch from "picomatch";
import { EXIT } from "../../process/exit-codes.ts";
import { interruption } from "../../process/interrupt-signals.ts";
import { requireCredentials } from "../../session/preflight.ts";
import { print, printJson, tell, warn } from "../../terminal/output.ts";
import { evalReport } from "../../terminal/reports/eval-report.ts";
import { oneLine, percent } from "../../terminal/style.ts";
import { prepare } from "./prepare-suite.ts";

interface EvalOptions {
  k: number;
  trials?: number;
  case?: string;
  threshold?: number;
  baseline?: boolean;
  maxCost: number;
  parallel: number;
  out?: string;
  json?: boolean;
}

export async function main(paths: string[], options: EvalOptions): Promise<number> {
  const { k, trials: n = k, baseline = false, maxCost, parallel, out } = options;
  if (n < k) throw new InputError(`--trials must be at least k, which is ${k}.`);
  const { signal } = interruption();
  // The stack of every trial listens to it.
  setMaxListeners(0, signal);
  const isWanted = picomatch(options.case || "*");
  const suites = [];
  for (const path of paths) {
    const suite = readSuite(path);
    if (suite.notice) warn(suite.notice);
    const prepared = await prepare(suite, { baseline, signal });
    const names = prepared.names.filter((name) => isWanted(name));
    if (names.length > 0)
      suites.push({ ...prepared, path, names, threshold: options.threshold ?? suite.threshold });
  }
  if (suites.length === 0) throw new InputError(`No case matches ${options.case}.`);
  if (suites.some(({ needsModel }) => needsModel))
    await requireCredentials("Only a suite of runbooks needs no key.");
  if (out !== undefined) write(out, "", "a");

  const purse = { left_usd: maxCost };
  const reports: (SuiteReport & { threshold: number })[] = [];
  let failure: unknown;
  for (const { path, names, arms, threshold, attemptAt } of suites) {
    const made = arms.map((arm) => ({ arm, trials: [] as Trial[] }));
    // Case by case, so that a cap that is reached leaves whole cases, and the same ones for both arms.
    const plan = names.flatMap((name) =>
      made.flatMap((into) => Array.from({ length: n }, () => ({ name, into }))),
    );
    const onTrial = (trial: Trial, index: number) => {
      plan[index]?.into.trials.push(trial);
      const arm = plan[index]?.into.arm === "baseline" ? " (baseline)" : "";
      tell(oneLine(`${trial.passed ? "pass" : "FAIL"} ${trial.case}${arm} ${trial.problems[0] ?? ""}`));
    };
    if (failure === undefined) {
      failure = await withPrivateBus((bus) =>
        runTrials(
          plan.map(({ name, into }) => attemptAt(name, into.arm, bus)),
          { parallel, purse, signal, onTrial },
        ),
      ).catch((error: unknown) => error);
    }
    reports.push(
      ...made.map(({ arm, trials }) => ({
        ...reportOn(trials, { suite: path, arm, names, n, k }),
        threshold,
      })),
    );
  }

  // What was paid for is reported, however it ended.
  if (out !== undefined) write(out, `${JSON.stringify(reports, null, 2)}\n`, "w");
  if (options.json) printJson(reports);
  else if (reports.some(({ trials }) => trials > 0)) print(evalReport(reports));
  if (signal.aborted) return EXIT.interrupted;
  if (failure !== undefined) throw failure;
  return verdictOn(reports, maxCost);
}

function verdictOn(reports: (SuiteReport & { threshold: number })[], maxCost: number): number {
  const notRun = reports.reduce((sum, { not_run }) => sum + not_run, 0);
  // The mean of several fractions may miss its threshold by a rounding error alone.
  const short = reports.filter(
    ({ arm, pass_k, threshold }) => arm === "tercet" && (pass_k.at(-1) ?? 1) < threshold - 1e-9,
  );
  for (const { suite, k, pass_k, threshold } of short)
    warn(
      `${suite}: pass^${k} is ${percent(pass_k.at(-1) ?? null)}, below the threshold of ${percent(threshold)}.`,
    );
  if (notRun > 0)
    warn(
      `--max-cost ${maxCost} did not stretch to ${counted(notRun, "trial")}, so the figures are not whole.`,
    );
  const cutShort = reports.reduce((sum, { cut_short }) => sum + cut_short, 0);
  if (cutShort > 0)
    warn(
      `${counted(cutShort, "trial")} used up a share of --max-cost ${maxCost}, and failed. Raise it, or lower --parallel.`,
    );
  return short.length + notRun + cutShort === 0 ? EXIT.ok : EXIT.failed;
}

function write(path: string, text: string, flag: "a" | "w"): void {
  try {
    writeFileSync(path, text, { flag });
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}
