import type { ToolCall } from "@tercet/contracts";
import type { ToolReply } from "../tools/toolbox.ts";

/** The call itself does nothing. The pins are lifted by the person's approval, which is in the run's log. */
export function replyToUnpin({ request_id }: ToolCall): ToolReply {
  return request_id === undefined
    ? { ok: false, text: "Nobody has approved this, so the files are still pinned." }
    : {
        ok: true,
        text: "A person has allowed it. You may now change these files, for the reason that you gave.",
      };
}
