import { isJsonObject } from "@tercet/base";
import {
  type Catalogue,
  type ExecuteTask,
  type Prompt,
  READ_MORE_TOOL,
  type ToolUse,
} from "@tercet/contracts";
import {
  BYTES_PER_TOKEN,
  experienceSections,
  formatSections,
  type Opening,
  systemPrompt,
} from "@tercet/model";
import { serverInstructionsOf } from "@tercet/run";
import {
  EXPERIENCE_PROMPT,
  MORE_TOOLS_PROMPT,
  mayComeToWrite,
  PROJECT_PROMPT,
  SERVER_INSTRUCTIONS_PROMPT,
  sectionValuesFor,
  stepPromptFor,
  WRITE_CHECK_PROMPT,
} from "../prompts/step.ts";
import { ANSWER_SCHEMA } from "./answer.ts";
import { FIND_TOOLS_DEFINITION } from "./find-tools.ts";
import { CALL_FOUND_DEFINITION, findCallInside, toolsToOffer } from "./offered-tools.ts";
import { READ_MORE_DEFINITION } from "./read-more.ts";

/**
 * The largest share of the token limit that one tool result may take. The same limit applies to the step's
 * sections together.
 */
const LARGEST_SHARE = 1 / 3;
/** The step's sections may together be as large as this many tool results. */
const RESULTS_PER_FIRST_MESSAGE = 4;
/** All the servers' instructions together may take this many tokens, and this share of the token limit. */
const SERVER_INSTRUCTIONS_TOKENS = 10_000;
const SERVER_INSTRUCTIONS_SHARE = 1 / 10;

/**
 * Builds everything that a conversation starts with. Once the opening is journaled, none of it can change.
 */
export function openingFor(task: ExecuteTask, catalogue: Catalogue, tokenLimit: number): Opening {
  const bytesFor = (tokens: number) =>
    Math.floor(Math.min(tokens, tokenLimit * LARGEST_SHARE) * BYTES_PER_TOKEN);
  const { max_result_tokens } = task.context;
  const readMoreHint = (pointer: string, offset: number) =>
    ` To read on: ${READ_MORE_TOOL} with source ${JSON.stringify(pointer)} and offset ${offset}.`;
  const stepSections = formatSections(sectionValuesFor(task), {
    bytes: bytesFor(max_result_tokens * RESULTS_PER_FIRST_MESSAGE),
    readMoreHint,
  });
  const experience = formatSections(
    experienceSections(task.recalled, (name) => catalogue.tools.some((tool) => tool.name === name)),
  );
  const offered = toolsToOffer(catalogue.tools, task.step);
  const serverInstructions = formatSections(
    { server_instructions: serverInstructionsOf([{ ...catalogue, tools: offered }]) },
    { bytes: bytesFor(Math.min(SERVER_INSTRUCTIONS_TOKENS, tokenLimit * SERVER_INSTRUCTIONS_SHARE)) },
  );
  const text = [stepSections, experience].filter(Boolean).join("\n\n");
  const tools = [
    ...offered.map(({ name, description, input_schema, adapted }) => ({
      name,
      description,
      input_schema,
      ...adapted,
    })),
    ...(task.step.tools ? [FIND_TOOLS_DEFINITION, CALL_FOUND_DEFINITION] : []),
  ];
  return {
    model: task.model,
    system: systemPrompt(
      [
        stepPromptFor(task, catalogue.tools),
        task.project && PROJECT_PROMPT,
        task.check_writes && mayComeToWrite(task, catalogue.tools) && WRITE_CHECK_PROMPT,
        task.step.tools && MORE_TOOLS_PROMPT,
        serverInstructions && SERVER_INSTRUCTIONS_PROMPT,
        experience && EXPERIENCE_PROMPT,
      ],
      task.instructions,
    ),
    preamble: serverInstructions || undefined,
    text,
    tools: tools.length > 0 || text.includes(READ_MORE_TOOL) ? [...tools, READ_MORE_DEFINITION] : [],
    answer_schema: ANSWER_SCHEMA,
    max_result_bytes: bytesFor(max_result_tokens),
  };
}

/**
 * Undoes the wrapping that a found tool or an adapted schema asks for. A call is checked, approved, recorded and made
 * under its tool's own name, and in the form that the tool knows.
 */
export function unwrapCall(use: ToolUse, prompt: Prompt): ToolUse {
  const foundCall = findCallInside(use, prompt);
  if (foundCall) return foundCall;
  const innerArguments = use.arguments.arguments;
  const isWrapped = prompt.tools.find(({ name }) => name === use.tool)?.wrapped;
  return isWrapped && isJsonObject(innerArguments) && Object.keys(use.arguments).length === 1
    ? { ...use, arguments: innerArguments }
    : use;
}
