import { readdirSync, readFileSync } from "node:fs";
import { chmod, cp, realpath, rm, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { build } from "esbuild";

/**
 * `@hono/zod-openapi` passes all of `z` to a function that reads only `z.ZodType`. That would keep every locale of zod,
 * about 430 KB, in the chunk that each service and each user's program loads. So that package gets a `z` with one member.
 * @type {import("esbuild").Plugin}
 */
const narrowZodForOpenApi = {
  name: "narrow-zod-for-openapi",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^zod$/ }, ({ importer, namespace, resolveDir }) =>
      namespace === "file" && /@hono[\\/]zod-openapi[\\/]/.test(importer)
        ? { path: "narrow-zod", namespace: "narrow-zod", pluginData: resolveDir }
        : undefined,
    );
    onLoad({ filter: /./, namespace: "narrow-zod" }, ({ pluginData: resolveDir }) => ({
      contents: 'import { ZodType } from "zod"; export const z = { ZodType };',
      resolveDir,
    }));
  },
};

/**
 * The `main` of `jsonc-parser` loads its parts in a way that a bundler cannot follow.
 * @type {import("esbuild").Plugin}
 */
const useJsoncParserModules = {
  name: "use-jsonc-parser-modules",
  setup({ onResolve, resolve }) {
    onResolve({ filter: /^jsonc-parser$/ }, ({ kind, resolveDir }) =>
      resolve("jsonc-parser/lib/esm/main.js", { kind, resolveDir }),
    );
  },
};

/**
 * Bundles the programs with their dependencies. A local stack starts six Node processes, and each
 * loads a few files in place of thousands.
 * @param {string} root
 */
export async function bundle(root) {
  const outdir = join(root, "dist");
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      tercet: "apps/cli/src/main.ts",
      "bus-owner": "apps/local-stack/src/shared-bus/bus-owner.ts",
      client: "packages/client/src/index.ts",
      contracts: "packages/client/src/contracts.ts",
      tools: "packages/tools/src/index.ts",
      testing: "apps/testing/src/index.ts",
      "scripted-model": "packages/scripted-model/src/index.ts",
      "refunds-shop": "examples/refunds/shop.ts",
      "refunds-model": "examples/refunds/model.ts",
      "blueprints-model": "examples/blueprints/model.ts",
      "blueprints-warehouse": "examples/blueprints/warehouse.ts",
      "tickets-shop": "examples/tickets/shop.ts",
      "tickets-model": "examples/tickets/model.ts",
      "coding-model": "examples/coding/model.ts",
      "app-model": "examples/app/model.ts",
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
    plugins: [narrowZodForOpenApi, useJsoncParserModules],
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    logLevel: "warning",
    // The bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
  });
  await bundleBrowserDriver(root, join(outdir, "browser"));
  const inputs = [metafile, await bundleConsole(root, outdir)].flatMap((made) => Object.keys(made.inputs));
  await writeFile(join(outdir, "THIRD-PARTY-LICENSES.txt"), licencesOf(root, inputs));
  await chmod(join(outdir, "tercet.js"), 0o755);
}

/** @param {string} root @param {string} outdir */
async function bundleConsole(root, outdir) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["console.tsx", "console.css", "index.html", "icon.svg"].map(
      (name) => `services/gateway/console/${name}`,
    ),
    outdir: join(outdir, "console"),
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome120", "firefox120", "safari17"],
    metafile: true,
    logLevel: "warning",
  });
  return metafile;
}

/**
 * The driver runs inside the sandbox, which is shown this one folder. Playwright reads its own files by their paths, so
 * it is copied with its licences and not bundled. Its viewers and its types are left out.
 * @param {string} root @param {string} outdir
 */
async function bundleBrowserDriver(root, outdir) {
  await build({
    absWorkingDir: root,
    entryPoints: ["packages/workspace/src/browser/driver/main.ts"],
    outfile: join(outdir, "driver.mjs"),
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    alias: { "playwright-core": "./playwright-core/index.mjs" },
    external: ["./playwright-core/index.mjs"],
    logLevel: "warning",
  });
  const playwright = await realpath(join(root, "packages/workspace/node_modules/playwright-core"));
  await cp(playwright, join(outdir, "playwright-core"), {
    recursive: true,
    filter: (path) =>
      !/^(bin|types|node_modules|lib.(vite|tools))$|\.(md|ts)$/.test(relative(playwright, path)),
  });
}

/**
 * A bundle is a copy of its packages, and their licences ask to go with each copy.
 * @param {string} root @param {string[]} inputs
 */
function licencesOf(root, inputs) {
  const folders = new Set(
    inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const read = (/** @type {string} */ file) => readFileSync(join(root, folder, file), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = readdirSync(join(root, folder), { withFileTypes: true }).filter(
      (entry) => entry.isFile() && /^(licen[cs]e|notice)/i.test(entry.name),
    );
    return [`${name} ${version} (${license})`, ...files.map((file) => read(file.name))].join("\n\n");
  });
  return notices.join(`\n${"-".repeat(80)}\n`);
}
