import { pause, readMemory, subjectIn } from "@tercet/bus";
import { type EventOf, givenPlanOf, messageOf, type Recalled } from "@tercet/contracts";
import type { ServiceContext } from "@tercet/runtime";
import { cueOf, memoryOf, shelfOf } from "./entries.ts";
import { choose } from "./search.ts";
import { ToolHealth } from "./tool-health.ts";

const PATIENCE_MS = 2_000;

/** What a new run is told of earlier ones. */
export class Memory {
  readonly #context: Pick<ServiceContext, "bus" | "log">;
  readonly #health: ToolHealth;

  constructor(context: Pick<ServiceContext, "bus" | "log">) {
    this.#context = context;
    this.#health = new ToolHealth(context.bus);
  }

  /** A run starts without it, rather than wait or fail. */
  async recall(start: EventOf<"run_started">): Promise<Recalled | undefined> {
    const done = new AbortController();
    const late = pause(PATIENCE_MS, done.signal).then(() => "it took too long");
    const found = await Promise.race([this.#find(start).catch(messageOf), late]).finally(() => done.abort());
    if (typeof found !== "string") return Object.values(found).flat().length > 0 ? found : undefined;
    this.#context.log.warn(
      { run_id: start.run_id, trace_id: start.trace.trace_id },
      `Nothing was recalled: ${found}`,
    );
    return undefined;
  }

  async #find({ goal, blueprint }: EventOf<"run_started">): Promise<Recalled> {
    const memory = memoryOf({ goal, blueprint });
    const flaky_tools = await this.#health.flakyTools();
    if (!memory.lessons && !memory.playbooks) return { flaky_tools, playbooks: [], lessons: [] };
    const stored = await readMemory(this.#context.bus, subjectIn(shelfOf(goal)));
    const wanted = { lesson: memory.lessons, playbook: memory.playbooks && !givenPlanOf(blueprint, goal) };
    const entries = stored.map(({ entry }) => entry).filter(({ kind }) => wanted[kind]);
    return { flaky_tools, ...choose(entries, cueOf(goal), memory.max_tokens) };
  }
}
