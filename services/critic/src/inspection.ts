import {
  type Criterion,
  type CriterionResult,
  type CritiqueTask,
  type FileChange,
  inWorkspace,
  type RecordedCall,
  type StepWorkspace,
} from "@tercet/contracts";
import { changeOf, type Repository } from "@tercet/workspace";
import type { Commands, Finding } from "./commands.ts";
import { diffsOf, type FileDiff } from "./diffs.ts";
import { failedFileRules } from "./file-checks.ts";
import { findMocksOfChanges } from "./mocks.ts";

/** What the critic's service found in the attempt's files, by its own look. */
export interface Inspection {
  changed: FileChange[];
  diffs: FileDiff[];
  suspect_tests: string[];
  failed_rules: CriterionResult[];
  /** For each `file_exists` and `command` criterion, by its name. */
  findings: Map<string, Finding>;
}

interface Means {
  repository: Repository;
  commands: Commands;
  signal: AbortSignal;
}

export async function inspect(
  task: CritiqueTask & { workspace: StepWorkspace },
  calls: RecordedCall[],
  means: Means,
): Promise<Inspection> {
  const { repository, commands, signal } = means;
  const { workspace, result, step } = task;
  const { tree: accepted } = await repository.compose(workspace.accepted);
  const from = result.files ? (await repository.fetch(result.files.from)).tree : accepted;
  const current = result.files ? (await repository.fetch(result.files.to)).tree : accepted;
  if (from !== accepted) throw new Error("The result's changes do not start from the accepted files.");
  const changed = (await repository.differences({ tree: accepted }, { tree: current })).map(changeOf);
  const diffs = await diffsOf(repository, accepted, current);
  const runCommand = commands({ task, repository, trees: { accepted, current }, signal });

  async function test(criterion: Criterion): Promise<Finding | undefined> {
    if (criterion.type === "file_exists") {
      const passed = (await repository.entries(current, [inWorkspace(criterion.expected)])) !== "";
      return passed ? { passed } : { passed, actual: "it is not in the workspace, or it is ignored" };
    }
    return criterion.type === "command" ? runCommand(criterion) : undefined;
  }

  const findings = new Map<string, Finding>();
  for (const criterion of step.criteria) {
    const finding = await test(criterion);
    if (finding) findings.set(criterion.name, finding);
  }
  const failed_rules = failedFileRules(task, { workspace, changed, calls });
  return { changed, diffs, findings, failed_rules, suspect_tests: findMocksOfChanges(diffs, changed) };
}
