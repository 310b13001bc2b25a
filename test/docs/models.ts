import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { afterCalling, calling, done, draftStep, planOf } from "../support/script.ts";

/** How the scripted model plays the roles for a page. A page or a role that is left out is agreeable. */
export const MODELS = {
  "docs/guides/evaluation.md": {
    executor: (request) =>
      request.tools?.some(({ name }) => name === "files__write_file")
        ? afterCalling(request, [
            "files__write_file",
            { path: "refunds.json", content: '[{"order_id": "A-1", "amount_usd": 20}]' },
          ])
        : undefined,
  },
  "docs/tutorial.md": {
    planner: () => planOf(draftStep("reorder", { writes: ["stock__place_order"] })),
    executor: (request) =>
      afterCalling(
        request,
        ["stock__find_lowest", {}],
        ["stock__place_order", { item: "coffee beans", quantity: 20 }],
      ),
  },
  "docs/guides/messages.md": {
    planner: (request) => planOf(draftStep(sectionOf(request, "messages") ? "apologise" : "replace")),
  },
  "docs/guides/schedules.md": {
    executor: (request) =>
      exchangesOf(request).length === 0
        ? calling("workspace__read", { path: "pay.js" })
        : done(JSON.stringify({ summary: "Read pay.js.", findings: [] })),
  },
};
