import { chmod, rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

/**
 * Bundles the programs with their dependencies. A local stack starts six Node processes, and each
 * loads a few files in place of thousands.
 * @param {string} root
 */
export async function bundle(root) {
  const outdir = join(root, "dist");
  await rm(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: {
      tercet: "packages/cli/src/main.ts",
      keeper: "packages/cli/src/local/keeper.ts",
      client: "packages/client/src/index.ts",
      "scripted-model": "packages/scripted-model/src/index.ts",
      "refunds-shop": "examples/refunds/shop.ts",
      "refunds-model": "examples/refunds/model.ts",
    },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // Names stay, so that a stack trace can still be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    sourcemap: true,
    sourcesContent: false,
    logLevel: "warning",
    // The bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
  });
  await chmod(join(outdir, "tercet.js"), 0o755);
}
