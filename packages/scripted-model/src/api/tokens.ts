import { withoutMarkers } from "./prefix.ts";
import type { Block, ModelRequest } from "./request-schema.ts";

// There is no tokenizer here. Text is counted as the model would read it, and not as the request's JSON escapes it.

const CHARACTERS_PER_TOKEN = 4;
const IMAGE_TOKENS = 1_500;
/** For the markup around a call or a result. */
const TOOL_BLOCK_TOKENS = 10;

const tokensInText = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

export const tokensInJson = (value: unknown) => tokensInText(JSON.stringify(value, withoutMarkers));

export function tokensInBlocks(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + tokensInBlock(block), 0);
}

export function tokensInBlock(block: Block): number {
  switch (block.type) {
    case "text":
      return tokensInText(block.text);
    case "thinking":
      return tokensInText(block.thinking);
    case "image":
      return IMAGE_TOKENS;
    case "tool_use":
      return TOOL_BLOCK_TOKENS + tokensInText(block.name) + tokensInJson(block.input);
    case "tool_result": {
      const { content = [] } = block;
      return (
        TOOL_BLOCK_TOKENS + (typeof content === "string" ? tokensInText(content) : tokensInBlocks(content))
      );
    }
  }
}

/** The API adds the output format to the system prompt, and charges for it. */
export const tokensInFormat = ({ output_config }: ModelRequest) =>
  output_config?.format ? tokensInJson(output_config.format.schema) : 0;
