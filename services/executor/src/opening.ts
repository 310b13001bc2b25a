import {
  type Catalogue,
  type ExecuteTask,
  isJsonObject,
  type Prompt,
  READ_MORE,
  type ToolUse,
} from "@tercet/contracts";
import { BYTES_PER_TOKEN, experienceIn, type Opening, sections, systemPrompt } from "@tercet/model";
import { ANSWER_SCHEMA } from "./answer.ts";
import { PAGING_TOOL } from "./paging.ts";
import { EXPERIENCE, givenTo, SYSTEM } from "./prompt.ts";

/** No result, and not all that the step is given, may take more than this share of the room. */
const LARGEST_SHARE = 1 / 3;
/** What a step is given may be as large as this many results. */
const RESULTS_PER_BRIEF = 4;

/** All that a conversation starts with. None of it can change later. */
export function openingFor(task: ExecuteTask, catalogue: Catalogue, roomTokens: number): Opening {
  const bytesFor = (tokens: number) =>
    Math.floor(Math.min(tokens, roomTokens * LARGEST_SHARE) * BYTES_PER_TOKEN);
  const { max_result_tokens } = task.context;
  const remedy = (pointer: string, offset: number) =>
    ` To read on: ${READ_MORE} with source ${JSON.stringify(pointer)} and offset ${offset}.`;
  const given = sections(givenTo(task), { bytes: bytesFor(max_result_tokens * RESULTS_PER_BRIEF), remedy });
  const experience = sections(
    experienceIn(task.recalled, (name) => catalogue.tools.some((tool) => tool.name === name)),
  );
  const text = `${given}\n\n${experience}`.trimEnd();
  const tools = catalogue.tools.map(({ name, description, input_schema, adapted }) => ({
    name,
    description,
    input_schema,
    ...adapted,
  }));
  return {
    model: task.model,
    system: systemPrompt([SYSTEM, experience && EXPERIENCE], task.instructions),
    text,
    tools: tools.length > 0 || text.includes(READ_MORE) ? [...tools, PAGING_TOOL] : [],
    answer_schema: ANSWER_SCHEMA,
    max_result_bytes: bytesFor(max_result_tokens),
  };
}

/** The call as its tool knows it, which is how it is approved, recorded and made. */
export function unwrapped(use: ToolUse, { tools }: Prompt): ToolUse {
  const inner = use.arguments.arguments;
  const isWrapped = tools.find(({ name }) => name === use.tool)?.wrapped;
  return isWrapped && isJsonObject(inner) && Object.keys(use.arguments).length === 1
    ? { ...use, arguments: inner }
    : use;
}
