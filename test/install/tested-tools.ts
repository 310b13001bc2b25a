// A user's tools and their test, which are compiled against the installed package and then run.
import { accept, answer, call, plan, retry, type Script, startStack, step } from "tercet/testing";
import { serveStdio, tool } from "tercet/tools";
import * as z from "zod";

const refunded: string[] = [];
const input = z.object({ id: z.string(), amount_usd: z.number().default(40) });
const shop = {
  refund: tool({
    description: "Pays money back.",
    input,
    identity: ["id"],
    run({ id, amount_usd }) {
      refunded.push(id.toUpperCase());
      return amount_usd.toFixed(2);
    },
  }),
  ping: tool({ description: "Answers.", effect: "read", run: (_args, { idempotencyKey }) => idempotencyKey }),
};

export function mistakes(): Script[] {
  // @ts-expect-error The schema has no such argument.
  tool({ description: "Pays.", input, run: ({ order }) => order });
  // @ts-expect-error Nor can an identity name one.
  tool({ description: "Pays.", input, identity: ["order"], run: () => "" });
  // @ts-expect-error A bare function is no tool.
  serveStdio({ refund: () => "" });
  return [
    // @ts-expect-error The executor gives no verdicts.
    { executor: [accept()] },
    // @ts-expect-error A final review cannot ask for another attempt.
    { final_review: [retry("Again.")] },
  ];
}

const stack = await startStack({
  tools: { shop },
  approve: true,
  script: {
    planner: [plan(step("pay"))],
    executor: ({ calls: [refund] }) =>
      refund ? answer({ paid: Number(refund.text) }) : call("shop__refund", { id: "a-1" }),
  },
});
try {
  const result = await stack.run("Refund a-1", { output: z.object({ paid: z.number() }) });
  // @ts-expect-error With no real types this would compile.
  result.unpaid;
  console.log(`Refunded ${result.paid.toFixed(2)} on ${refunded}`);
} finally {
  await stack.stop();
}
