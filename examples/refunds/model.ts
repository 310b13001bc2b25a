import { askerOf, type Script, startScriptedModel } from "@tercet/scripted-model";
import { critic, finalReview } from "./script-critic.ts";
import { executor } from "./script-executor.ts";
import { planner } from "./script-planner.ts";
import { writeCheck } from "./script-write-check.ts";

const ROLES = { planner, executor, critic, write_check: writeCheck, final_review: finalReview };

// Each part works from the request alone, as a model would, so other orders give another outcome.
const script: Script = (request) => {
  const asker = askerOf(request);
  if (asker === "doctor") return { answer: { connection_works: true } };
  if (!asker || asker === "summariser" || asker === "teacher")
    throw new Error("The refund script plays only the planner, executor and critic.");
  return ROLES[asker](request);
};

const [port = "0", host] = process.argv.slice(2);
const { url } = await startScriptedModel(script, { port: Number(port), host });
console.log(`The scripted model is at ${url}`);
process.send?.(url);
process.on("disconnect", () => process.exit());
