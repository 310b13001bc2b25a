import { type BusClock, type Peers, PutBackError, type QueuedMessage } from "@tercet/bus";
import { type Catalogue, type ExecuteTask, isOnOffer, type Presence, specialistOf } from "@tercet/contracts";

/**
 * How long a first attempt waits for an executor with tools that it does not name. Most steps need none of them, and the
 * first new executor cannot do the work of the whole fleet.
 */
const UNNAMED_TOOLS_PATIENCE_MS = 5_000;

/** What an executor tells the others of its tools. */
export type Equipment = Pick<Presence, "tools" | "unlisted_servers">;

export function equipmentOf({ tools }: Catalogue, servers: string[]): Equipment {
  const names = tools.map(({ name }) => name);
  const isListed = (server: string) => names.some((name) => name.startsWith(`${server}__`));
  return { tools: names, unlisted_servers: servers.filter((server) => !isListed(server)) };
}

/** A server that is still starting may turn out to have the tool. */
export function mayHave({ tools = [], unlisted_servers = [] }: Equipment, name: string): boolean {
  return tools.includes(name) || unlisted_servers.some((server) => name.startsWith(`${server}__`));
}

/**
 * Throws if another executor is better equipped for a task, as one is while a new tool is rolled out. All executors rank
 * each other in the same way, so the best one never passes a task on.
 */
export async function leaveToBetterPeer(
  { task, message }: { task: ExecuteTask; message: QueuedMessage },
  { own, peers, clock }: { own: Equipment; peers: Peers; clock: BusClock },
): Promise<void> {
  const specialist = specialistOf(task.step);
  const ownTools = new Set(own.tools);
  const rivals = (await peers.list()).filter(
    ({ specialists, tools, unlisted_servers }) =>
      specialists?.includes(specialist) &&
      (unlisted_servers?.length || tools?.some((name) => !ownTools.has(name))),
  );
  if (rivals.length === 0) return;
  const ownFit = fitOf(own, task);
  const isFresh = clock.now() - message.stored_at_ms < UNNAMED_TOOLS_PATIENCE_MS;
  const mayNeedMore = isFresh || task.feedback.length > 0 || task.ruling !== undefined;
  const better = rivals.find((rival) => {
    const fit = fitOf(rival, task);
    if (fit.named !== ownFit.named) return fit.named > ownFit.named;
    const canThink = rival.has_model_credentials !== false && !rival.waiting_for_model;
    return mayNeedMore && canThink && fit.offered > ownFit.offered;
  });
  if (better)
    throw new PutBackError(
      `the executor ${better.worker} has tools for step ${task.step.id} that this one lacks`,
      message,
    );
}

/** The tools that a step names count first. A model may call any other that is on offer, so those count next. */
function fitOf(equipment: Equipment, task: ExecuteTask): { named: number; offered: number } {
  const offer = { terms: task.tools, access: task.workspace?.access };
  const { tools = [] } = equipment;
  const named = [...namesIn(task)].filter((name) => mayHave(equipment, name) && isOnOffer(name, offer));
  return {
    // One that is certain counts twice.
    named: named.length + named.filter((name) => tools.includes(name)).length,
    offered: task.step.call ? 0 : tools.filter((name) => isOnOffer(name, offer)).length,
  };
}

function namesIn({ step, ruling }: ExecuteTask): Set<string> {
  if (step.call) return new Set([step.call.tool]);
  const expected = step.criteria.flatMap((criterion) =>
    criterion.type === "tool_called" ? [criterion.expected] : [],
  );
  return new Set(
    [step.description, step.done_when, ruling?.call.tool, ...expected].join(" ").split(/[^\w-]+/),
  );
}
