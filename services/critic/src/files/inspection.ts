import { Redactor } from "@tercet/config";
import {
  type Criterion,
  type CriterionResult,
  type CritiqueTask,
  type FileChange,
  type JournalEntry,
  type MergeCheckTask,
  normalizeWorkspacePath,
  type Pins,
  type ReviewTask,
  type SecretPlace,
  SHELL_TOOL,
  type StepWorkspace,
  type TaskLimits,
  type WorkspaceSetup,
} from "@tercet/contracts";
import { callsIn, needOfTool, needsModel, secretPlacesIn } from "@tercet/run";
import type { TaskSlot } from "@tercet/runtime";
import { changeOf, decidesHowTestsRun, type Repository, readSecretsAt } from "@tercet/workspace";
import type { CommandRunnerFactory, Finding } from "./commands.ts";
import { type Diffs, type FileDiff, NO_DIFFS, readDiffs } from "./diffs.ts";
import { failedFileChecks } from "./file-checks.ts";
import { findMocksOfChanges } from "./suspect-tests.ts";

/**
 * What the critic's service found by examining the files itself. The config's secrets are redacted throughout.
 */
export interface FileInspection {
  changed: FileChange[];
  diffs: Diffs;
  suspectTests: string[];
  /** The changes to files that decide how tests run, such as a new conftest.py. */
  testSetupChanges: FileChange[];
  failedChecks: CriterionResult[];
  /** The finding for each `file_exists` and `command` criterion, by the criterion's name. */
  findings: Map<string, Finding>;
}

export interface InspectionDeps {
  repository: Repository;
  commands: CommandRunnerFactory;
  secrets?: Map<string, string>;
  slot: Pick<TaskSlot, "moveTo">;
  signal: AbortSignal;
}

/** Examines what one attempt did to the accepted files. */
export async function runAttemptInspection(
  task: CritiqueTask & { workspace: StepWorkspace },
  journal: JournalEntry[],
  deps: InspectionDeps,
): Promise<FileInspection> {
  const { repository } = deps;
  const { workspace, result, step, bounds } = task;
  const { tree: accepted } = await repository.fetchTreeOf(workspace.accepted);
  const start = result.files ? (await repository.fetch(result.files.from)).tree : accepted;
  const current = result.files ? (await repository.fetch(result.files.to)).tree : accepted;
  if (start !== accepted) throw new Error("The result's changes do not start from the accepted files.");
  return runInspection(
    {
      trees: { start, accepted, current },
      criteria: step.criteria,
      pins: workspace,
      setup: workspace.setup,
      bounds,
      needsDiffs: !task.checks_only && needsModel(step),
      secretPlaces: secretPlacesIn(journal),
      findFailedChecks: (changed) => failedFileChecks(task, { workspace, changed, calls: callsIn(journal) }),
    },
    deps,
  );
}

/** Examines what the whole run did to the files that were uploaded. */
export async function runFinalInspection(
  { workspace, checks = [], judges_goal, bounds }: ReviewTask & Required<Pick<ReviewTask, "workspace">>,
  secretPlaces: SecretPlace[] | undefined,
  deps: InspectionDeps,
): Promise<FileInspection> {
  const { tree: start } = await deps.repository.fetch(workspace.upload);
  const { tree } = await deps.repository.fetchTreeOf(workspace.accepted);
  const trees = { start, accepted: tree, current: tree };
  return runInspection(
    {
      trees,
      criteria: checks,
      pins: workspace.pins ?? { pinned: [] },
      setup: workspace.setup,
      bounds,
      needsDiffs: judges_goal || checks.some(({ type }) => type === "custom"),
      secretPlaces,
      findFailedChecks: () => [],
    },
    deps,
  );
}

/** Runs commands on the accepted files with one more step's changes laid over them. */
export async function runMergeInspection(
  {
    workspace: { accepted: acceptedFiles, landing, setup, pins },
    checks,
    may_be_obsolete,
    bounds,
  }: MergeCheckTask,
  secretPlaces: SecretPlace[] | undefined,
  deps: InspectionDeps,
): Promise<FileInspection> {
  const { tree: accepted } = await deps.repository.fetchTreeOf(acceptedFiles);
  const { tree: current } = await deps.repository.fetchTreeOf({
    ...acceptedFiles,
    overlays: [...acceptedFiles.overlays, landing],
  });
  const trees = { start: accepted, accepted, current };
  return runInspection(
    {
      trees,
      criteria: checks,
      mayBeObsolete: may_be_obsolete,
      setup,
      pins,
      bounds,
      needsDiffs: false,
      secretPlaces,
      findFailedChecks: () => [],
    },
    deps,
  );
}

interface FilesToInspect {
  /** The changes are those from `start` to `current`. */
  trees: { start: string; accepted: string; current: string };
  criteria: Criterion[];
  /** The names of the criteria that are also tried on the accepted files if they fail. */
  mayBeObsolete?: string[];
  setup: WorkspaceSetup | undefined;
  pins: Pins;
  bounds: TaskLimits;
  /** Only a model reads diffs. */
  needsDiffs: boolean;
  /** This is absent if no executor has looked for its secrets in these files. */
  secretPlaces: SecretPlace[] | undefined;
  findFailedChecks(changed: FileChange[]): CriterionResult[];
}

const hasFailed = ({ passed, isUnfinished }: Finding) => !passed && !isUnfinished;

async function runInspection(
  {
    trees,
    criteria,
    mayBeObsolete,
    setup,
    pins,
    bounds,
    needsDiffs,
    secretPlaces,
    findFailedChecks,
  }: FilesToInspect,
  { repository, commands, secrets = new Map(), slot, signal }: InspectionDeps,
): Promise<FileInspection> {
  const changed = (await repository.readDifferences({ tree: trees.start }, { tree: trees.current })).map(
    changeOf,
  );
  const redactor = new Redactor(
    new Map([...(await readSecretsAt(repository, secretPlaces ?? [])), ...secrets]),
  );
  const redact = (text: string) => redactor.text(text);
  const diffs = needsDiffs ? await readDiffs(repository, trees.start, trees.current) : NO_DIFFS;
  const runnerOn = (current: string) =>
    commands({ setup, pins, bounds, repository, trees: { ...trees, current }, redactor, signal });
  const [runCommand, runOnAcceptedFiles] = [runnerOn(trees.current), runnerOn(trees.accepted)];

  async function runFileCriterion(criterion: Criterion): Promise<Finding | undefined> {
    if (criterion.type === "file_exists") {
      const passed =
        (await repository.listEntries(trees.current, [normalizeWorkspacePath(criterion.expected)])) !== "";
      return passed ? { passed } : { passed, actual: "it is not in the workspace, or it is ignored" };
    }
    if (criterion.type !== "command") return undefined;
    await slot.moveTo(needOfTool(SHELL_TOOL), signal);
    const finding = await runCommand(criterion);
    const mayBeExcused = hasFailed(finding) && mayBeObsolete?.includes(criterion.name);
    if (mayBeExcused && hasFailed(await runOnAcceptedFiles(criterion)))
      return { passed: false, isObsolete: true };
    const actual = `it ${finding.passed ? "passed" : "failed"}; its output is withheld, because no step has run, and so no executor has looked for secrets in the files`;
    return secretPlaces ? finding : { passed: finding.passed, actual };
  }

  const findings = new Map<string, Finding>();
  for (const criterion of criteria) {
    const finding = await runFileCriterion(criterion);
    if (finding) findings.set(criterion.name, finding);
  }
  const redactDiffs = (files: FileDiff[]) =>
    files.map(({ path, diff }) => ({ path: redact(path), diff: redact(diff) }));
  // A script that setup runs can replace the test runner.
  const setupWords = (setup?.command.split(/[\s;&|()<>"'=]+/) ?? []).map(normalizeWorkspacePath);
  const isNamedInSetup = (path: string) => setupWords.some((word) => `/${path}`.endsWith(`/${word}`));
  const redactedChanges = changed.map((file) => ({ ...file, path: redact(file.path) }));
  return {
    changed: redactedChanges,
    testSetupChanges: redactedChanges.filter(({ path }) => decidesHowTestsRun(path) || isNamedInSetup(path)),
    diffs: { source: redactDiffs(diffs.source), generated: redactDiffs(diffs.generated) },
    findings,
    failedChecks: findFailedChecks(changed).map((failedCheck) => ({
      ...failedCheck,
      actual: failedCheck.actual && redact(failedCheck.actual),
    })),
    suspectTests: findMocksOfChanges(diffs.source, changed).map(redact),
  };
}
