import type { Recalled } from "@tercet/contracts";

/** The sections in which a role is told of earlier runs. It hears only of the tools that it has. */
export function experienceIn(
  recalled: Omit<Recalled, "playbooks"> | undefined,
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
