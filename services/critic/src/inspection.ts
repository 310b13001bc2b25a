import {
  type Criterion,
  type CriterionResult,
  type CritiqueTask,
  callsIn,
  type FileChange,
  inWorkspace,
  type JournalEntry,
  type StepWorkspace,
  secretPlacesIn,
} from "@tercet/contracts";
import { Redactor } from "@tercet/runtime";
import { changeOf, type Repository, readSecretsAt } from "@tercet/workspace";
import type { Commands, Finding } from "./commands.ts";
import { diffsOf, type FileDiff } from "./diffs.ts";
import { failedFileRules } from "./file-checks.ts";
import { findMocksOfChanges } from "./mocks.ts";

/** What the critic's service found in the attempt's files, by its own look. The config's secrets are hidden in all of it. */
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
  secrets?: Map<string, string>;
  signal: AbortSignal;
}

export async function inspect(
  task: CritiqueTask & { workspace: StepWorkspace },
  journal: JournalEntry[],
  means: Means,
): Promise<Inspection> {
  const { repository, commands, secrets = [], signal } = means;
  const { workspace, result, step } = task;
  const { tree: accepted } = await repository.compose(workspace.accepted);
  const from = result.files ? (await repository.fetch(result.files.from)).tree : accepted;
  const current = result.files ? (await repository.fetch(result.files.to)).tree : accepted;
  if (from !== accepted) throw new Error("The result's changes do not start from the accepted files.");
  const changed = (await repository.differences({ tree: accepted }, { tree: current })).map(changeOf);
  const redactor = new Redactor(
    new Map([...(await readSecretsAt(repository, secretPlacesIn(journal))), ...secrets]),
  );
  const hide = (text: string) => redactor.text(text);
  const diffs = await diffsOf(repository, accepted, current);
  const runCommand = commands({ task, repository, trees: { accepted, current }, redactor, signal });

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
  const failedRules = failedFileRules(task, { workspace, changed, calls: callsIn(journal) });
  return {
    changed: changed.map((file) => ({ ...file, path: hide(file.path) })),
    diffs: diffs.map(({ path, diff }) => ({ path: hide(path), diff: hide(diff) })),
    findings,
    failed_rules: failedRules.map((rule) => ({ ...rule, actual: rule.actual && hide(rule.actual) })),
    suspect_tests: findMocksOfChanges(diffs, changed).map(hide),
  };
}
