import { statSync } from "node:fs";
import {
  countWithNoun,
  escapeControlCharacters,
  excerpt,
  formatDollars,
  InputError,
  type Json,
  messageOf,
} from "@tercet/base";
import { loadAdmissionPolicy, loadConfig, loadProviders, namesBlueprint } from "@tercet/config";
import { Name, type Recording } from "@tercet/contracts";
import { type Difference, type LiveRole, type ReplayResult, replayRecording } from "@tercet/evaluation";
import { withPrivateBus } from "@tercet/local-stack";
import { Claude } from "@tercet/model";
import { blueprintNameOf, describeModel, priceOf } from "@tercet/run";
import { EXIT } from "../../process/exit-codes.ts";
import { watchForInterrupt } from "../../process/interrupt-signals.ts";
import { readRecording, saveRecording } from "../../recordings/recording-file.ts";
import { buildRedactedRecording } from "../../recordings/redact-recording.ts";
import { refuseMissingConfig } from "../../recordings/required-secrets.ts";
import { loadCredentialsOrRefuse } from "../../session/preflight.ts";
import { withSessionForRun } from "../../session/session.ts";
import { print, printer, printJson, printNotice } from "../../terminal/output.ts";
import { safeLine } from "../../terminal/style.ts";

interface ReplayOptions {
  save?: string;
  live?: LiveRole["role"];
  model?: string;
  json?: boolean;
}

const PROMPT_PART_NAMES = { system: "system prompt", brief: "brief", tools: "list of tools", model: "model" };
const VALUE_EXCERPT = 2_000;

export async function main(
  source: string,
  { save, live: role, model, json }: ReplayOptions,
): Promise<number> {
  if (model !== undefined && !role) throw new InputError("--model needs --live critic or --live planner.");
  const isRun = Name.safeParse(source).success && !statSync(source, { throwIfNoEntry: false })?.isFile();
  const unredactedRecording = isRun
    ? await withSessionForRun(source, ({ client }) => client.record(source))
    : readRecording(source);
  // A live role sends the recording's texts and files to the model.
  const config = save !== undefined || role ? loadConfig(process.env) : undefined;
  if (config && isRun) refuseMissingConfig(unredactedRecording, config);
  // Someone who replays a saved file has none of the run's secrets, and needs none, because they were hidden
  // when the file was saved.
  const mayLackSecrets = !isRun && save === undefined;
  const { recording, hidSecrets } = config
    ? await buildRedactedRecording(unredactedRecording, { config, env: process.env, mayLackSecrets })
    : { recording: unredactedRecording, hidSecrets: false };
  if (save !== undefined) {
    saveRecording(recording, save);
    if (!json)
      printNotice(
        escapeControlCharacters(
          `Saved ${save}. It holds the run's prompts, tool results and files, without the config's secrets.`,
        ),
      );
    const differences = hidSecrets ? await printDifferencesFromRedaction(unredactedRecording, recording) : [];
    if (json) printJson({ run_id: recording.run_id, file: save, differences });
    return EXIT.ok;
  }

  const { signal } = watchForInterrupt();
  const live = role && (await loadLiveRole(role, recording, model));
  const result = await withPrivateBus(printer, (bus) =>
    replayRecording(recording, { bus, signal, live }),
  ).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (!result) return EXIT.interrupted;
  if (json) printJson(result);
  else print(describeReplay(result, role));
  return result.differences.length === 0 ? EXIT.ok : EXIT.failed;
}

/**
 * Hiding a secret changes the replay if a check matched the secret's own text, so the saved recording is
 * replayed once to find out. The file is already saved, so the command does not fail if that replay cannot
 * run.
 */
async function printDifferencesFromRedaction(
  unredactedRecording: Recording,
  redactedRecording: Recording,
): Promise<Difference[] | undefined> {
  const { signal } = watchForInterrupt();
  const replayForDifferences = async (recording: Recording) =>
    (await withPrivateBus(printer, (bus) => replayRecording(recording, { bus, signal }))).differences;
  try {
    const differences = await replayForDifferences(redactedRecording);
    const [first] = differences;
    if (!first || (await replayForDifferences(unredactedRecording))[0]?.where === first.where) return [];
    printNotice(
      "With its secrets hidden, the file does not replay as the run did. A check or a call depends on a secret's text, so every replay of the file will show this:",
    );
    printNotice(describeDifference(first));
    return differences;
  } catch (error) {
    if (!signal.aborted)
      printNotice(escapeControlCharacters(`The file could not be replayed to check it. ${messageOf(error)}`));
    return undefined;
  }
}

/**
 * The live role gets its settings from the present config, if that config has the run's blueprint. Otherwise
 * the role keeps its recorded settings.
 */
async function loadLiveRole(
  role: LiveRole["role"],
  { log }: Recording,
  model: string | undefined,
): Promise<LiveRole> {
  const [start] = log[0]?.events ?? [];
  if (start?.type !== "run_started")
    throw new InputError("The recording does not begin with the start of a run.");
  const config = loadConfig(process.env);
  const { blueprints, prices } = loadAdmissionPolicy(config);
  const name = blueprintNameOf(start.goal);
  const settings = ((namesBlueprint(config, name) && blueprints.get(name)) || start.blueprint)[role];
  const roleSettings = { ...settings, model: model ?? settings.model };
  const blueprint = { ...start.blueprint, [role]: roleSettings };
  if (blueprint.limits.max_cost_usd !== null && !priceOf(roleSettings, { ...prices, ...start.prices }))
    throw new InputError(
      `The run's max_cost_usd cannot count ${roleSettings.model}, which has no known price. Add it to prices in the config.`,
    );
  const providers = loadProviders(config, process.env);
  await loadCredentialsOrRefuse(
    { providers, models: [roleSettings] },
    "Without --live, a replay needs no key.",
  );
  printNotice(
    escapeControlCharacters(
      `The ${role} is ${describeModel(roleSettings)}, with ${namesBlueprint(config, name) ? `the settings of ${name} in ${config.path}` : "its recorded settings"}. Its calls are billed to your key.`,
    ),
  );
  return { role, model: new Claude(providers), blueprint, prices };
}

function describeReplay(
  { run_id, tasks, differences, changed_prompts, is_partial, live }: ReplayResult,
  role: string | undefined,
): string {
  const extent = is_partial ? ", which is as far as it got" : "";
  const verdict =
    differences.length === 0
      ? `Run ${run_id} went as recorded, through ${countWithNoun(tasks, "task")}${extent}.`
      : `Run ${run_id} first differs at ${safeLine(differences[0]?.where ?? "")}.`;
  return [
    verdict,
    ...differences.map(describeDifference),
    ...changed_prompts.map(
      ({ role, part, attempt_id }) =>
        `The ${role}'s ${PROMPT_PART_NAMES[part]} has changed, first at ${attempt_id}.`,
    ),
    ...(live
      ? [
          `The live ${role} made ${countWithNoun(live.decisions, "decision")}, for ${formatDollars(live.usage.cost_usd)}.`,
        ]
      : []),
  ].join("\n");
}

function describeDifference({ where, recorded, replayed, why }: Difference): string {
  const formatValue = (value: Json) =>
    safeLine(excerpt(typeof value === "string" ? value : JSON.stringify(value ?? "nothing"), VALUE_EXCERPT));
  const lines = [
    `recorded: ${formatValue(recorded)}`,
    `replayed: ${formatValue(replayed)}`,
    ...(why ? [`because:  ${safeLine(why)}`] : []),
  ];
  return [`  ${safeLine(where)}`, ...lines.map((line) => `    ${line}`)].join("\n");
}
