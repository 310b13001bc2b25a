import { DBOS } from "@dbos-inc/dbos-sdk";
import { execute, judge, plan } from "./roles.mjs";

export const run = DBOS.registerWorkflow(
  async (goal) => {
    let result = null;
    for (const step of await DBOS.runStep(() => plan(goal), { name: "plan" })) {
      result = await DBOS.runStep(() => execute(step, result), { name: "execute" });
      await DBOS.runStep(() => judge(step, result), { name: "judge" });
    }
    return result;
  },
  { name: "run" },
);

DBOS.setConfig({
  name: "bench",
  systemDatabaseUrl: process.env.POSTGRES_URL,
  executorID: `driver-${process.pid}`,
  runAdminServer: false,
});
await DBOS.launch();
