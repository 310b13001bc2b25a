import { withinTime } from "@tercet/bus";
import {
  type Criterion,
  type CriterionResult,
  type CritiqueTask,
  type FileChange,
  inWorkspace,
  millisecondsIn,
  type RecordedCall,
  type StepWorkspace,
} from "@tercet/contracts";
import { cut } from "@tercet/model";
import { Checkout, changeOf, Installer, type Repository, type Sandbox, SetupError } from "@tercet/workspace";
import { diffsOf, type FileDiff } from "./diffs.ts";
import { failedFileRules } from "./file-checks.ts";
import { findMocksOfChanges } from "./mocks.ts";

const OUTPUT_BYTES = 4_000;

/** What the critic's service found in the attempt's files, by its own look. */
export interface Inspection {
  changed: FileChange[];
  diffs: FileDiff[];
  suspect_tests: string[];
  failed_rules: CriterionResult[];
  /** For each `file_exists` and `command` criterion, by its name. */
  findings: Map<string, Finding>;
}

type Finding = Pick<CriterionResult, "passed" | "actual">;

interface Means {
  repository: Repository;
  sandbox: Sandbox;
  signal: AbortSignal;
}

export async function inspect(
  task: CritiqueTask & { workspace: StepWorkspace },
  calls: RecordedCall[],
  means: Means,
): Promise<Inspection> {
  const { repository, sandbox, signal } = means;
  const { workspace, result, step } = task;
  const { tree: accepted } = await repository.compose(workspace.accepted);
  const from = result.files ? (await repository.fetch(result.files.from)).tree : accepted;
  const current = result.files ? (await repository.fetch(result.files.to)).tree : accepted;
  if (from !== accepted) throw new Error("The result's changes do not start from the accepted files.");
  const changed = (await repository.differences({ tree: accepted }, { tree: current })).map(changeOf);
  const diffs = await diffsOf(repository, accepted, current);
  const installer = workspace.setup && new Installer(repository, sandbox, workspace.setup);

  // Each on a copy of its own, so that nothing that the executor or another command left can decide it.
  async function run(command: string, until: AbortSignal): Promise<Finding> {
    const copy = await Checkout.of(repository, current);
    try {
      await installer?.install(copy, { accepted, current }, until);
      const { ok, ending, output } = await sandbox.run(command, { root: copy.root, signal: until });
      return { passed: ok, actual: `it ${ending}: ${cut(output, OUTPUT_BYTES)}` };
    } catch (error) {
      if (error instanceof SetupError) return { passed: false, actual: error.message };
      throw error;
    } finally {
      await copy.remove();
    }
  }

  async function test(criterion: Criterion): Promise<Finding | undefined> {
    if (criterion.type === "file_exists") {
      const passed = (await repository.entries(current, [inWorkspace(criterion.expected)])) !== "";
      return passed ? { passed } : { passed, actual: "it is not in the workspace, or it is ignored" };
    }
    if (criterion.type !== "command") return undefined;
    const { max_attempt_time, time_left_ms } = task.bounds;
    const limitMs = Math.min(millisecondsIn(max_attempt_time), time_left_ms);
    const finding = await withinTime(limitMs, signal, (until) => run(criterion.expected, until));
    return finding === "cut_off" ? { passed: false, actual: "it was cut off by a time limit" } : finding;
  }

  const findings = new Map<string, Finding>();
  for (const criterion of step.criteria) {
    const finding = await test(criterion);
    if (finding) findings.set(criterion.name, finding);
  }
  const failed_rules = failedFileRules(task, { workspace, changed, calls });
  return { changed, diffs, findings, failed_rules, suspect_tests: findMocksOfChanges(diffs, changed) };
}
