import { type Tool, type ToolCall, UNPIN_TOOL, UnpinArguments } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import type { ToolReply } from "../tools/toolbox.ts";

export const UNPIN_DEFINITION: Tool = {
  name: UNPIN_TOOL,
  description:
    "Asks a person to let you change or delete pinned files. The run waits for the answer, so ask only if the step cannot be done properly in other files, and ask for all of them at once.",
  input_schema: answerSchema(UnpinArguments),
  identity: [],
  effect: "workspace",
  approval: "always",
};

/** The call itself does nothing. The pins are lifted by the person's approval, which is in the run's log. */
export function replyToUnpin({ request_id }: ToolCall): ToolReply {
  return request_id === undefined
    ? { ok: false, text: "Nobody has approved this, so the files are still pinned." }
    : {
        ok: true,
        text: "A person has allowed it. You may now change these files, for the reason that you gave.",
      };
}
