import type { JsonObject } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import { BROWSER_TOOL_PREFIX, START_TOOL, type Tool } from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { type Background, BROWSER_REQUESTS, BrowserRequest } from "@tercet/workspace";
import type { ToolReply } from "../tools/toolbox.ts";

const DESCRIPTIONS: Record<BrowserRequest["action"], string> = {
  open: `Loads a page in Chromium, or loads it again. The browser reaches only the servers that you start with ${START_TOOL}. Like every action, this gives any new errors and failed requests, and an outline of the page's text and controls.`,
  read: "Gives the outline of the page as it is now.",
  click: "Clicks an element as a person would, and gives what changed in the outline.",
  type: "Types over the text in a field, or chooses the option with this label in a list. The field keeps the focus, so press Tab if the page waits for you to leave it.",
  press: "Presses keys in the element that has the focus.",
  screenshot: "Shows you how the page looks. The critic and the person see the picture too.",
  logs: "Gives the latest console messages, errors and failed requests of all the pages so far.",
};

const SCREENSHOT_WITHHELD = "No screenshot was kept, because the page shows one of the config's secrets.";

export function browserToolDefinitions({ browser }: { browser: boolean }): Tool[] {
  return BrowserRequest.options.map(({ shape: { action } }) => ({
    name: `${BROWSER_TOOL_PREFIX}${action.value}`,
    description: DESCRIPTIONS[action.value],
    input_schema: answerSchema(BROWSER_REQUESTS[action.value]),
    identity: [],
    effect: "workspace",
    approval: "never",
    // In a game or a drawing, the same action rightly gives the same outline again and again.
    polling: ["click", "press"].includes(action.value) || undefined,
    on_request: !browser || undefined,
  }));
}

export async function runBrowserTool(
  name: string,
  args: JsonObject,
  { background, redactor, signal }: { background: Background; redactor: Redactor; signal: AbortSignal },
): Promise<ToolReply> {
  const request = BrowserRequest.parse({ action: name.slice(BROWSER_TOOL_PREFIX.length), arguments: args });
  const { ok, text, screenshot } = await (await background.openBrowser()).send(request, signal);
  if (!screenshot) return { ok, text };
  if (redactor.text(screenshot.page_text) !== screenshot.page_text)
    return { ok: false, text: SCREENSHOT_WITHHELD };
  return { ok, text, images: [{ media_type: "image/jpeg", data: screenshot.jpeg }] };
}
