import { type Environment, InputError, quote } from "@tercet/base";
import type { BlobStore } from "@tercet/bus";
import {
  LOCAL_STACK_VARIABLE,
  loadAdmissionPolicy,
  loadConfig,
  namesBlueprint,
  parseWorkspaceSettings,
} from "@tercet/config";
import { DEFAULT_BLUEPRINT, type Project, type SetupChoice } from "@tercet/contracts";
import {
  prepareWorkspace,
  type Repository,
  type Sandbox,
  uploadFolder,
  withRepository,
} from "@tercet/workspace";

/** The flags with which `exec` and `doctor` try a folder. */
export interface TrialFlags {
  setup?: string | false;
  blueprint?: string;
}

/** No worker will fetch a trial's files, so they stay in its repository alone. */
const NO_BUS: BlobStore = {
  put: async () => undefined,
  get: async () => undefined,
  list: async () => [],
  remove: async () => undefined,
};

/** Reads only what commands depend on, so that a trial needs none of the tool servers' variables. */
export function readTrialSettings(env: Environment, flags: TrialFlags) {
  const config = loadConfig(env);
  const { blueprints } = loadAdmissionPolicy(config);
  const { blueprint: name = DEFAULT_BLUEPRINT } = flags;
  const blueprint = blueprints.get(name);
  if (!blueprint)
    throw new InputError(
      `There is no blueprint ${quote(name)}. Use one of: ${[...blueprints.keys()].join(", ")}`,
    );
  if (typeof flags.setup === "string" && flags.setup.trim() === "")
    throw new InputError('--setup needs a command, such as: --setup "npm ci"');
  const given = flags.setup ?? blueprint.workspace.setup;
  const setup: SetupChoice = { command: given || undefined, may_infer: given === undefined };
  const settings = parseWorkspaceSettings(config, { ...env, [LOCAL_STACK_VARIABLE]: "temporary" });
  // The shipped blueprints are offered unasked, so one of them counts only if it is named.
  const wantsBrowser = [...blueprints]
    .filter(([other]) => other === name || namesBlueprint(config, other))
    .some(([, { workspace }]) => workspace.browser ?? settings.browser);
  return { setup, settings, wantsBrowser };
}

/** Copies a folder as an upload would, and prepares the copy as a run would. The copy is removed after the action. */
export function withTrialWorkspace<T>(
  folder: string,
  { setup, sandbox, signal }: { setup: SetupChoice; sandbox: Sandbox; signal: AbortSignal },
  action: (trial: { repository: Repository; tree: string; project: Project }) => Promise<T>,
): Promise<T> {
  return withRepository(NO_BUS, "trial", async (repository) => {
    const { tree } = await repository.fetch(await uploadFolder(repository, folder));
    const trees = { uploaded: tree, accepted: tree };
    const project = await prepareWorkspace({ trees, setup }, { repository, sandbox, signal });
    return action({ repository, tree, project });
  });
}
