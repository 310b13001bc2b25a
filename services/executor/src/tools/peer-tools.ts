import { type BusClock, LeaveForPeerError, type Peers, type QueuedMessage } from "@tercet/bus";
import type { Catalogue, ExecuteTask, Presence } from "@tercet/contracts";
import { isToolAvailable, specialistOf } from "@tercet/run";

/**
 * How long a first attempt is left for an executor whose extra tools the step does not name. The wait is
 * short because most steps need none of those tools, and the first upgraded executor cannot do the work of
 * all the others.
 */
const UNNAMED_TOOLS_WAIT_MS = 5_000;

/** What an executor tells the other executors about its tools, as part of its presence. */
type AdvertisedTools = Pick<Presence, "tools" | "unlisted_servers">;

export function advertisedToolsOf({ tools }: Catalogue, servers: string[]): AdvertisedTools {
  const names = tools.map(({ name }) => name);
  const isListed = (server: string) => names.some((name) => name.startsWith(`${server}__`));
  return { tools: names, unlisted_servers: servers.filter((server) => !isListed(server)) };
}

/**
 * A server that is still starting has listed no tools yet, so any name with its prefix may turn out to exist.
 */
export function mayHaveTool({ tools = [], unlisted_servers = [] }: AdvertisedTools, name: string): boolean {
  return tools.includes(name) || unlisted_servers.some((server) => name.startsWith(`${server}__`));
}

/**
 * Puts a task back in its queue, by throwing, if another executor has better tools for the task. That happens
 * while a new tool is being rolled out. All executors rank each other in the same way, so the best executor
 * never puts the task back.
 */
export async function leaveForPeerWithBetterTools(
  { task, message }: { task: ExecuteTask; message: QueuedMessage },
  { own, peers, clock }: { own: AdvertisedTools; peers: Peers; clock: BusClock },
): Promise<void> {
  const specialist = specialistOf(task.step);
  const ownTools = new Set(own.tools);
  const candidates = (await peers.list()).filter(
    ({ specialists, tools, unlisted_servers }) =>
      specialists?.includes(specialist) &&
      (unlisted_servers?.length || tools?.some((name) => !ownTools.has(name))),
  );
  if (candidates.length === 0) return;
  const ownCounts = countUsefulTools(own, task);
  const isRecent = clock.now() - message.stored_at_ms < UNNAMED_TOOLS_WAIT_MS;
  const mayNeedMore = isRecent || task.feedback.length > 0 || task.ruling !== undefined;
  const betterPeer = candidates.find((peer) => {
    const peerCounts = countUsefulTools(peer, task);
    if (peerCounts.named !== ownCounts.named) return peerCounts.named > ownCounts.named;
    const canReachModel = peer.has_model_credentials !== false && !peer.waiting_for_model;
    return mayNeedMore && canReachModel && peerCounts.offered > ownCounts.offered;
  });
  if (betterPeer)
    throw new LeaveForPeerError(
      `the executor ${betterPeer.worker} has tools for step ${task.step.id} that this one lacks`,
      message,
    );
}

/**
 * Executors are ranked first by the tools that the step names. The model may call any other tool on offer, so
 * the number of offered tools breaks a tie.
 */
function countUsefulTools(
  advertised: AdvertisedTools,
  task: ExecuteTask,
): { named: number; offered: number } {
  const offer = { policy: task.tools, access: task.workspace?.access };
  const { tools = [] } = advertised;
  const named = [...possibleToolNamesIn(task)].filter(
    (name) => mayHaveTool(advertised, name) && isToolAvailable(name, offer),
  );
  return {
    // A tool that is listed counts twice, so it outranks a tool that a starting server only may have.
    named: named.length + named.filter((name) => tools.includes(name)).length,
    offered: task.step.call ? 0 : tools.filter((name) => isToolAvailable(name, offer)).length,
  };
}

function possibleToolNamesIn({ step, ruling }: ExecuteTask): Set<string> {
  if (step.call) return new Set([step.call.tool]);
  const requiredTools = step.criteria.flatMap((criterion) =>
    criterion.type === "tool_called" ? [criterion.expected] : [],
  );
  return new Set(
    [step.description, step.done_when, ruling?.call.tool, ...requiredTools, ...(step.tools ?? [])]
      .join(" ")
      .split(/[^\w-]+/),
  );
}
