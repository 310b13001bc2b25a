// npm runs this before it packs Tercet, and when it installs it from git.
import { root, setUp } from "./setup.mjs";
import { writeTypes } from "./types.mjs";

await setUp();
writeTypes(root);
