import { afterCalling, descriptionIn, draftStep, planOf } from "../support/script.ts";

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
    planner: () => planOf(draftStep("find"), draftStep("order", { depends_on: ["find"] })),
    executor: (request) =>
      descriptionIn(request) === "Do find"
        ? afterCalling(request, ["stock__find_lowest", {}])
        : afterCalling(request, ["stock__place_order", { item: "coffee beans", quantity: 20 }]),
  },
};
