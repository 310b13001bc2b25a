import type { RecalledMemory } from "@tercet/contracts";

/**
 * The values of the sections that tell a role about earlier runs. A role is told only about the flaky tools
 * that it has.
 */
export function experienceSections(
  recalled: Omit<RecalledMemory, "playbooks"> | undefined,
  hasTool: (name: string) => boolean,
) {
  return {
    flaky_tools: (recalled?.flaky_tools ?? [])
      .filter(({ tool }) => hasTool(tool))
      .map(({ tool, calls, failures, time_ms }) => ({
        tool,
        calls,
        failures,
        mean_ms: Math.round(time_ms / calls),
      })),
    lessons: recalled?.lessons.map(({ text }) => text),
  };
}
