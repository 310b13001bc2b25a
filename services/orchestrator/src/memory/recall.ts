import { messageOf, sleep } from "@tercet/base";
import { memorySubjectOf, readMemory } from "@tercet/bus";
import type { EventOf, RecalledMemory } from "@tercet/contracts";
import { givenPlanOf } from "@tercet/run";
import type { ServiceContext } from "@tercet/runtime";
import { memoryScopeOf, memorySettingsOf, searchTextOf } from "./entries.ts";
import { chooseRelevantEntries } from "./search.ts";
import { ToolHealth } from "./tool-health.ts";

const RECALL_TIMEOUT_MS = 2_000;

/** Finds what a new run is told about earlier runs. */
export class MemoryReader {
  readonly #context: Pick<ServiceContext, "bus" | "log">;
  readonly #health: ToolHealth;

  constructor(context: Pick<ServiceContext, "bus" | "log">) {
    this.#context = context;
    this.#health = new ToolHealth(context.bus);
  }

  /** If memory is slow or fails, the run starts without it. */
  async recall(start: EventOf<"run_started">): Promise<RecalledMemory | undefined> {
    const done = new AbortController();
    const late = sleep(RECALL_TIMEOUT_MS, done.signal).then(() => "it took too long");
    const found = await Promise.race([this.#read(start).catch(messageOf), late]).finally(() => done.abort());
    if (typeof found !== "string") return Object.values(found).flat().length > 0 ? found : undefined;
    this.#context.log.warn(
      { run_id: start.run_id, trace_id: start.trace.trace_id },
      `Nothing was recalled: ${found}`,
    );
    return undefined;
  }

  async #read({ goal, blueprint }: EventOf<"run_started">): Promise<RecalledMemory> {
    const memory = memorySettingsOf({ goal, blueprint });
    const flaky_tools = await this.#health.readFlakyTools();
    if (!memory.lessons && !memory.playbooks) return { flaky_tools, playbooks: [], lessons: [] };
    const stored = await readMemory(this.#context.bus, memorySubjectOf(memoryScopeOf(goal)));
    const wanted = { lesson: memory.lessons, playbook: memory.playbooks && !givenPlanOf(blueprint, goal) };
    const entries = stored.map(({ entry }) => entry).filter(({ kind }) => wanted[kind]);
    return { flaky_tools, ...chooseRelevantEntries(entries, searchTextOf(goal), memory.max_tokens) };
  }
}
