import { Redactor } from "@tercet/config";
import {
  type Criterion,
  type CriterionResult,
  type CritiqueTask,
  type FileChange,
  type JournalEntry,
  normalizeWorkspacePath,
  type StepWorkspace,
} from "@tercet/contracts";
import { callsIn, secretPlacesIn } from "@tercet/run";
import { changeOf, type Repository, readSecretsAt } from "@tercet/workspace";
import type { CommandRunnerFactory, Finding } from "./commands.ts";
import { type FileDiff, readDiffs } from "./diffs.ts";
import { failedFileChecks } from "./file-checks.ts";
import { findMocksOfChanges } from "./suspect-tests.ts";

/**
 * What the critic's service found by examining the attempt's files itself. The config's secrets are redacted
 * throughout.
 */
export interface FileInspection {
  changed: FileChange[];
  diffs: FileDiff[];
  suspectTests: string[];
  failedChecks: CriterionResult[];
  /** The finding for each `file_exists` and `command` criterion, by the criterion's name. */
  findings: Map<string, Finding>;
}

interface InspectionDeps {
  repository: Repository;
  commands: CommandRunnerFactory;
  secrets?: Map<string, string>;
  signal: AbortSignal;
}

export async function runFileInspection(
  task: CritiqueTask & { workspace: StepWorkspace },
  journal: JournalEntry[],
  deps: InspectionDeps,
): Promise<FileInspection> {
  const { repository, commands, secrets = [], signal } = deps;
  const { workspace, result, step } = task;
  const { tree: acceptedTree } = await repository.fetchTreeOf(workspace.accepted);
  const startTree = result.files ? (await repository.fetch(result.files.from)).tree : acceptedTree;
  const currentTree = result.files ? (await repository.fetch(result.files.to)).tree : acceptedTree;
  if (startTree !== acceptedTree)
    throw new Error("The result's changes do not start from the accepted files.");
  const changed = (await repository.readDifferences({ tree: acceptedTree }, { tree: currentTree })).map(
    changeOf,
  );
  const redactor = new Redactor(
    new Map([...(await readSecretsAt(repository, secretPlacesIn(journal))), ...secrets]),
  );
  const redact = (text: string) => redactor.text(text);
  const diffs = await readDiffs(repository, acceptedTree, currentTree);
  const runCommand = commands({
    task,
    repository,
    trees: { accepted: acceptedTree, current: currentTree },
    redactor,
    signal,
  });

  async function runFileCriterion(criterion: Criterion): Promise<Finding | undefined> {
    if (criterion.type === "file_exists") {
      const passed =
        (await repository.listEntries(currentTree, [normalizeWorkspacePath(criterion.expected)])) !== "";
      return passed ? { passed } : { passed, actual: "it is not in the workspace, or it is ignored" };
    }
    return criterion.type === "command" ? runCommand(criterion) : undefined;
  }

  const findings = new Map<string, Finding>();
  for (const criterion of step.criteria) {
    const finding = await runFileCriterion(criterion);
    if (finding) findings.set(criterion.name, finding);
  }
  const failedChecks = failedFileChecks(task, { workspace, changed, calls: callsIn(journal) });
  return {
    changed: changed.map((file) => ({ ...file, path: redact(file.path) })),
    diffs: diffs.map(({ path, diff }) => ({ path: redact(path), diff: redact(diff) })),
    findings,
    failedChecks: failedChecks.map((failedCheck) => ({
      ...failedCheck,
      actual: failedCheck.actual && redact(failedCheck.actual),
    })),
    suspectTests: findMocksOfChanges(diffs, changed).map(redact),
  };
}
