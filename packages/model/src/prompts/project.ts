import type { Project } from "@tercet/contracts";

/** The end of a successful setup's output says what was installed, and the rest is of no use. */
const SETUP_OUTPUT_LINES = 8;

/** The sections that tell a model about the project in the workspace. */
export function projectSections(project: Project | undefined): Record<string, unknown> {
  const { setup, programs = [], scripts = [], instructions = [] } = project ?? {};
  return {
    programs:
      programs.length > 0
        ? programs.map(({ name, version }) => `${name} ${version ?? ""}`.trim()).join(", ")
        : undefined,
    setup: setup && {
      command: setup.command,
      result: `it ${setup.ending}`,
      end_of_output: setup.output.trimEnd().split("\n").slice(-SETUP_OUTPUT_LINES).join("\n") || undefined,
    },
    scripts,
    project_instructions: instructions,
  };
}
