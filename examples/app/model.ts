import { startScriptedModel } from "@tercet/scripted-model";
import { script } from "./script.ts";

const { url } = await startScriptedModel(script, { port: Number(process.argv[2] ?? 0) });
console.log(`The scripted model is at ${url}`);
