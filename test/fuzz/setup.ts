import fc from "fast-check";

fc.configureGlobal(JSON.parse(process.env.TEST_FUZZ));
