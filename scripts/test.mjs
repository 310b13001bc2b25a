import { runVitest } from "./vitest.mjs";

await runVitest(process.argv.slice(2));
