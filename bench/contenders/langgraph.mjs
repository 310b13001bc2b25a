import { randomUUID } from "node:crypto";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { execute, judge, plan } from "./roles.mjs";

const checkpointer = PostgresSaver.fromConnString(process.env.POSTGRES_URL);
await checkpointer.setup();

const State = Annotation.Root({
  goal: Annotation,
  steps: Annotation,
  next: Annotation,
  result: Annotation,
  verdict: Annotation,
});

const graph = new StateGraph(State)
  .addNode("plan", async ({ goal }) => ({ steps: await plan(goal), next: 0 }))
  .addNode("execute", async ({ steps, next, result }) => ({ result: await execute(steps[next], result) }))
  .addNode("judge", async ({ steps, next, result }) => ({
    verdict: await judge(steps[next], result),
    next: next + 1,
  }))
  .addEdge(START, "plan")
  .addEdge("plan", "execute")
  .addEdge("execute", "judge")
  .addConditionalEdges("judge", ({ steps, next }) => (next < steps.length ? "execute" : END))
  .compile({ checkpointer });

export const run = (goal) =>
  graph.invoke({ goal }, { configurable: { thread_id: randomUUID() }, durability: "sync" });
