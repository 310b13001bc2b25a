import { excerpt } from "@tercet/base";
import type { PlanTask, Tool } from "@tercet/contracts";
import { withStandardKeywords } from "@tercet/matching";
import { formatSections } from "@tercet/model";
import { serverInstructionsOf } from "@tercet/run";
import { type CataloguesBySpecialist, isLarge, toolsIn } from "../catalogues.ts";

// These have shares of the request that do not depend on the goal, so that every run of a blueprint gets the same text,
// and so that a wordy server cannot crowd out the goal.
const CATALOGUE_SHARE = 1 / 2;
const SERVER_INSTRUCTIONS_SHARE = 1 / 10;
const SERVER_INSTRUCTIONS_BYTES = 30_000;

const BRIEF_DESCRIPTION_LENGTH = 160;

/** What the planner is told about the tools. */
export function planPreambleFor(
  { specialists }: Pick<PlanTask, "specialists">,
  catalogues: CataloguesBySpecialist,
  requestBytes: number,
): string {
  const tools = toolsIn(catalogues);
  const catalogue = formatSections(
    {
      catalogue:
        tools.length > 0
          ? tools.map(isLarge(catalogues) ? describeToolBriefly : describeTool)
          : describeLackOfTools(catalogues),
    },
    { bytes: Math.floor(requestBytes * CATALOGUE_SHARE) },
  );
  const serverInstructions = formatSections(
    { server_instructions: serverInstructionsOf([...catalogues.values()]) },
    { bytes: Math.min(SERVER_INSTRUCTIONS_BYTES, Math.floor(requestBytes * SERVER_INSTRUCTIONS_SHARE)) },
  );
  const executors = [...catalogues].map(([name, catalogue]) => ({
    name,
    description: specialists[name] ?? "Any step that suits no specialist.",
    tools: catalogue.tools.map((tool) => tool.name),
  }));
  const lastSections = formatSections({
    // A tool that did not fit in the catalogue's section is still named, so that the plan can use it.
    more_tools: tools.map(({ name }) => name).filter((name) => !catalogue.includes(`{"name":"${name}"`)),
    executors: catalogues.size > 1 ? executors : undefined,
  });
  return [catalogue, serverInstructions, lastSections].filter(Boolean).join("\n\n");
}

function describeTool({ name, description, effect, approval, input_schema }: Tool) {
  return {
    name,
    effect,
    needs_approval: approval === "never" ? undefined : approval,
    description,
    input_schema: withStandardKeywords(input_schema),
  };
}

function describeToolBriefly(tool: Tool) {
  const { input_schema: _schema, description, ...terms } = describeTool(tool);
  const [firstSentence = ""] = description.trim().split(/(?<=[.!?])\s+(?=\p{Lu})|\n\s*\n/u, 1);
  return { ...terms, description: excerpt(firstSentence, BRIEF_DESCRIPTION_LENGTH) };
}

function describeLackOfTools(catalogues: CataloguesBySpecialist): string {
  return [...catalogues.values()].some(({ problems, warnings }) => problems.length + warnings.length > 0)
    ? "There are no tools. <unavailable_tools> says what could not be used."
    : "There are no tools. An operator adds them under mcpServers in tercet.yaml.";
}
