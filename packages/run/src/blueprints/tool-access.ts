import {
  BROWSER_TOOL_PREFIX,
  type Catalogue,
  type DownServer,
  OUTPUT_TOOL,
  SHELL_TOOL,
  START_TOOL,
  STOP_TOOL,
  type Tool,
  type ToolPolicy,
  UNPIN_TOOL,
  WORKSPACE_SERVER,
  type WorkspaceAccess,
} from "@tercet/contracts";
import { type CompiledPattern, compileGlob, MAX_GLOB_LENGTH, WorkBudget } from "@tercet/matching";
import { LRUCache } from "lru-cache";
import picomatch from "picomatch";

/**
 * Tool names are too short for a glob to use up its work budget, so caching the compiled globs cannot change any
 * result.
 */
const compiledGlobs = new LRUCache<string, CompiledPattern>({
  max: 200,
  memoMethod: (glob) => compileGlob(glob),
});

export function matchesTool(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  if (/^[\w-]+$/.test(pattern)) return false;
  // Only stars can make a glob slow, so plain globs go through RE2. A glob with other syntax may use negation, which
  // RE2 lacks.
  const isPlain = /^[\w*?{},-]+$/.test(pattern) && pattern.length <= MAX_GLOB_LENGTH;
  return isPlain
    ? compiledGlobs.memo(pattern).test(name, new WorkBudget(Infinity))
    : picomatch.isMatch(name, pattern);
}

/** A list that only leaves tools out starts from all of them. */
export function isToolListed(name: string, patterns: string[]): boolean {
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  const matches = (pattern: string) => matchesTool(pattern, name);
  return (included.length > 0 ? included.some(matches) : excluded.length > 0) && !excluded.some(matches);
}

/** Whoever keeps the shell from a step means to keep commands from it, so that leaves out background commands too. */
function isToolGranted(name: string, patterns: string[]): boolean {
  const leavesOutShell = () =>
    !patterns.includes(name) &&
    patterns.some((pattern) => pattern.startsWith("!") && matchesTool(pattern.slice(1), SHELL_TOOL));
  return isToolListed(name, patterns) && !(isBackgroundTool(name) && leavesOutShell());
}

export function isToolAllowed(name: string, { allowed, browser }: ToolPolicy): boolean {
  return (
    (browser !== false || !isBrowserTool(name)) && allowed.every((patterns) => isToolGranted(name, patterns))
  );
}

export interface ToolAccess {
  policy: ToolPolicy;
  access: WorkspaceAccess | undefined;
  /** A step's `writes`. */
  writes?: string[];
  /** Only a step with pinned files has a use for the tool that asks to unpin them. */
  hasPins?: boolean;
}

export function isToolAvailable(name: string, { policy, access }: ToolAccess): boolean {
  return isAllowedByWorkspaceAccess(name, { policy, access }) && isToolAllowed(name, policy);
}

/** Whether a step has any tool that changes its files. */
export function mayChangeFiles(offer: ToolAccess): boolean {
  return ["write", "edit", "shell"]
    .map((tool) => `${WORKSPACE_SERVER}__${tool}`)
    .some(
      (name) =>
        isToolAvailable(name, offer) && isAllowedByWrites({ name, effect: "workspace" }, offer.writes),
    );
}

/** The workspace's tools all have one effect, so those that only read are known by their names. */
export function changesThings({ name, effect }: Pick<Tool, "name" | "effect">): boolean {
  return effect !== "read" && !isWorkspaceReader(name);
}

export function isAllowedByWrites(
  tool: Pick<Tool, "name" | "effect">,
  writes: string[] | undefined,
): boolean {
  if (tool.name === UNPIN_TOOL) return writes?.length !== 0;
  return writes === undefined || !changesThings(tool) || isToolGranted(tool.name, writes);
}

/** The tools that one specialist, or one of its steps, may use in one run, with the blueprint's approvals applied. */
export function availableTools(tools: Tool[], offer: ToolAccess): Tool[] {
  const { gated, browser } = offer.policy;
  const isGated = (name: string) =>
    isToolListed(name, gated) || (name === START_TOOL && isToolListed(SHELL_TOOL, gated));
  return tools
    .filter((tool) => !tool.on_request || browser)
    .filter((tool) => isToolAvailable(tool.name, offer) && isAllowedByWrites(tool, offer.writes))
    .filter((tool) => tool.name !== UNPIN_TOOL || offer.hasPins)
    .map((tool) => (isGated(tool.name) ? { ...tool, approval: "always" } : tool));
}

export const isWorkspaceTool = (name: string) => name.startsWith(`${WORKSPACE_SERVER}__`);

export const isBackgroundTool = (name: string) => [START_TOOL, OUTPUT_TOOL, STOP_TOOL].includes(name);

export const isBrowserTool = (name: string) => name.startsWith(BROWSER_TOOL_PREFIX);

/** These change no file, and yet a read may give another result after one of them. */
export const changesWhatRuns = (name: string) =>
  [START_TOOL, STOP_TOOL].includes(name) || (isBrowserTool(name) && /_(open|click|type|press)$/.test(name));

const isWorkspaceReader = (name: string) => isWorkspaceTool(name) && /__(read|list|search|diff)$/.test(name);

/**
 * Whether a run with this access to its workspace, or with none, has the tool. One that only reads runs no commands,
 * unless its blueprint asks for a browser, which is of no use without a server.
 */
function isAllowedByWorkspaceAccess(name: string, { policy, access }: ToolAccess): boolean {
  if (!isWorkspaceTool(name) || access === "write") return true;
  const isForTrying = policy.browser === true && (isBackgroundTool(name) || isBrowserTool(name));
  return access === "read" && (isWorkspaceReader(name) || isForTrying);
}

/** Whether a policy may allow some tool of a server whose tools are not known, because it is down. */
function mayUseServer(server: string, { allowed }: ToolPolicy): boolean {
  const aboutServers = (pattern: string) =>
    pattern.startsWith("!") && !pattern.endsWith("__*") ? [] : pattern.split("__").slice(0, 1);
  return allowed.every((patterns) => {
    const serverPatterns = patterns.flatMap(aboutServers);
    return serverPatterns.length === 0 ? patterns.length > 0 : isToolListed(server, serverPatterns);
  });
}

/** The servers that are down, and whose tools one of these executors would have. Each is named once. */
export function findDownServers(executors: { catalogue?: Catalogue; policy: ToolPolicy }[]): DownServer[] {
  const down = executors.flatMap(({ catalogue, policy }) =>
    (catalogue?.down_servers ?? []).filter(({ server }) => mayUseServer(server, policy)),
  );
  return [...new Map(down.map((one) => [one.server, one])).values()];
}
