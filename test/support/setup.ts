import fc from "fast-check";
import { afterAll } from "vitest";
import { killStragglers } from "./processes.ts";

fc.configureGlobal({ seed: 20_261_225, numRuns: 200 });

afterAll(killStragglers);
