import * as z from "zod";

// What the service and the driver in the sandbox say to each other, as one line of JSON each way.

const Element = z
  .string()
  .min(1)
  .max(500)
  .describe('As the page shows it: a role and name such as button "Save", or a ref such as e12');

const Pixels = z.int().min(200).max(1920);
const Point = z.object({ x: z.number(), y: z.number() });

/** The arguments of each action. */
export const BROWSER_REQUESTS = {
  open: z.object({
    url: z.string().describe("Such as http://localhost:3000/"),
    width: Pixels.optional().describe("Of the window, at first 1280"),
    height: Pixels.optional().describe("At first 800"),
    fresh: z.boolean().optional().describe("Forgets cookies and storage first, as for a new visitor"),
  }),
  read: z.object({
    wait_for: z.string().min(1).optional().describe("A text to wait for, for up to 15 s"),
  }),
  click: z.object({
    element: Element,
    how: z.enum(["double", "right", "hover"]).optional(),
    at: Point.optional().describe("Pixels from the element's top left corner"),
    drag_to: Element.optional().describe("Drags the element to this one"),
    dismiss_dialog: z.boolean().optional().describe("A dialog that the click opens is otherwise accepted"),
    dialog_text: z.string().optional().describe("The answer to a prompt dialog"),
  }),
  type: z.object({
    element: Element,
    text: z.string(),
    submit: z.boolean().optional().describe("Then presses Enter"),
  }),
  press: z.object({
    keys: z
      .array(z.string().min(1))
      .min(1)
      .max(50)
      .describe('In turn, such as ["Tab", "Control+a", "ArrowLeft"]'),
  }),
  screenshot: z.object({
    full_page: z.boolean().optional().describe("2000 pixels of the page, in place of the window"),
    from_y: z.int().min(0).optional().describe("Where those pixels begin, for a longer page"),
  }),
  logs: z.object({}),
};

const requestTo = <Action extends keyof typeof BROWSER_REQUESTS>(action: Action) =>
  z.object({ action: z.literal(action), arguments: BROWSER_REQUESTS[action] });

export const BrowserRequest = z.discriminatedUnion("action", [
  requestTo("open"),
  requestTo("read"),
  requestTo("click"),
  requestTo("type"),
  requestTo("press"),
  requestTo("screenshot"),
  requestTo("logs"),
]);
export type BrowserRequest = z.infer<typeof BrowserRequest>;

export type ArgumentsOf<Action extends keyof typeof BROWSER_REQUESTS> = z.infer<
  (typeof BROWSER_REQUESTS)[Action]
>;

export const BrowserReply = z.object({
  ok: z.boolean(),
  text: z.string(),
  screenshot: z
    .object({
      /** In base64. */
      jpeg: z.string().startsWith("/9j/"),
      /** The text on the page, because a secret cannot be found in the picture. */
      page_text: z.string(),
    })
    .optional(),
});
export type BrowserReply = z.infer<typeof BrowserReply>;
