import { setMaxListeners } from "node:events";
import { writeFileSync } from "node:fs";
import { countWithNoun, InputError, messageOf } from "@tercet/base";
import {
  compareWithBaseline,
  readSuite,
  runTrials,
  type SuiteReport,
  scoreSuite,
  type Trial,
} from "@tercet/evaluation";
import { withPrivateBus } from "@tercet/local-stack";
import picomatch from "picomatch";
import { EXIT } from "../../process/exit-codes.ts";
import { watchForInterrupt } from "../../process/interrupt-signals.ts";
import { loadCredentialsOrRefuse } from "../../session/preflight.ts";
import { print, printer, printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { formatEvalReport } from "../../terminal/reports/eval-report.ts";
import { formatPercent, safeLine } from "../../terminal/style.ts";
import { loadPreparedSuite } from "./prepare-suite.ts";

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
  const { k, trials: trialsPerCase = k, baseline = false, maxCost, parallel, out } = options;
  if (trialsPerCase < k) throw new InputError(`--trials must be at least k, which is ${k}.`);
  const { signal } = watchForInterrupt();
  // The stack of every trial listens to this signal, which is more listeners than Node allows without a
  // warning.
  setMaxListeners(0, signal);
  const matchesCaseFlag = picomatch(options.case || "*");
  const suites = [];
  for (const path of paths) {
    const suite = readSuite(path);
    const preparedSuite = await loadPreparedSuite(suite, { baseline, signal });
    const names = preparedSuite.names.filter((name) => matchesCaseFlag(name));
    if (names.length > 0)
      suites.push({ ...preparedSuite, path, names, threshold: options.threshold ?? suite.threshold });
  }
  if (suites.length === 0) throw new InputError(`No case matches ${options.case}.`);
  for (const { needs } of suites)
    await loadCredentialsOrRefuse(needs, "Only a suite of runbooks needs no key.");
  if (out !== undefined) writeReportFile(out, "", "a");

  const budget = { left_usd: maxCost };
  const reports: (SuiteReport & { threshold: number })[] = [];
  let failure: unknown;
  for (const { path, names, arms, threshold, trialRunnerFor } of suites) {
    const trialsByArm = arms.map((arm) => ({ arm, trials: [] as Trial[] }));
    // Trials are ordered by case. If the cost limit is reached, the finished cases are then complete, and are
    // the same for both arms.
    const plannedTrials = names.flatMap((name) =>
      trialsByArm.flatMap((into) => Array.from({ length: trialsPerCase }, () => ({ name, into }))),
    );
    const onTrial = (trial: Trial, index: number) => {
      plannedTrials[index]?.into.trials.push(trial);
      const arm = plannedTrials[index]?.into.arm === "baseline" ? " (baseline)" : "";
      printNotice(
        safeLine(`${trial.passed ? "pass" : "FAIL"} ${trial.case}${arm} ${trial.problems[0] ?? ""}`),
      );
    };
    if (failure === undefined) {
      failure = await withPrivateBus(printer, (bus) =>
        runTrials(
          plannedTrials.map(({ name, into }) => trialRunnerFor(name, into.arm, bus)),
          { parallel, budget, signal, onTrial },
        ),
      ).catch((error: unknown) => error);
    }
    const armReports = trialsByArm.map(({ arm, trials }) => ({
      ...scoreSuite(trials, { suite: path, arm, names, n: trialsPerCase, k }),
      threshold,
    }));
    const [tercetReport, baselineReport] = armReports;
    if (tercetReport && baselineReport)
      tercetReport.against_baseline = compareWithBaseline(tercetReport, baselineReport, trialsPerCase);
    reports.push(...armReports);
  }

  // The trials that were paid for are reported, however the evaluation ended.
  if (out !== undefined) writeReportFile(out, `${JSON.stringify(reports, null, 2)}\n`, "w");
  if (options.json) printJson(reports);
  else if (reports.some(({ trials }) => trials > 0)) print(formatEvalReport(reports));
  if (signal.aborted) return EXIT.interrupted;
  if (failure !== undefined) throw failure;
  return reportShortfalls(reports, maxCost);
}

/** Warns of each missed threshold, and of trials that the cost limit stopped. Returns the exit code. */
function reportShortfalls(reports: (SuiteReport & { threshold: number })[], maxCost: number): number {
  const notRunCount = reports.reduce((sum, { not_run }) => sum + not_run, 0);
  // The mean of several fractions may miss its threshold by a rounding error alone.
  const belowThreshold = reports.filter(
    ({ arm, pass_k, threshold }) => arm === "tercet" && (pass_k.at(-1) ?? 1) < threshold - 1e-9,
  );
  for (const { suite, k, pass_k, threshold } of belowThreshold)
    printWarning(
      `${suite}: pass^${k} is ${formatPercent(pass_k.at(-1) ?? null)}, below the threshold of ${formatPercent(threshold)}.`,
    );
  if (notRunCount > 0)
    printWarning(
      `--max-cost ${maxCost} did not stretch to ${countWithNoun(notRunCount, "trial")}, so the figures are not whole.`,
    );
  const cutShortCount = reports.reduce((sum, { cut_short }) => sum + cut_short, 0);
  if (cutShortCount > 0)
    printWarning(
      `${countWithNoun(cutShortCount, "trial")} used up a share of --max-cost ${maxCost}, and failed. Raise it, or lower --parallel.`,
    );
  return belowThreshold.length + notRunCount + cutShortCount === 0 ? EXIT.ok : EXIT.failed;
}

function writeReportFile(path: string, text: string, flag: "a" | "w"): void {
  try {
    writeFileSync(path, text, { flag });
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}
