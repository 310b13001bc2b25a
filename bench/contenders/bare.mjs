import { execute, judge, plan } from "./roles.mjs";

export async function run(goal) {
  let result = null;
  for (const step of await plan(goal)) {
    result = await execute(step, result);
    await judge(step, result);
  }
}
