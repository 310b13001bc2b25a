import { createHash } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { sh } from "../../packages/workspace/src/workspace.fixtures.ts";
import { folderWith, inRepository, listen } from "../support/files.ts";

export const DEBIAN_MAVEN_REPOSITORY = "/usr/share/maven-repo";

const PNPM_FOLDER = realpathSync(inRepository("test/node_modules/pnpm"));
const pnpm = JSON.parse(readFileSync(join(PNPM_FOLDER, "package.json"), "utf8"));
export const PNPM_VERSION = pnpm.version;

const hashOf = (algorithm, bytes, encoding = "hex") => createHash(algorithm).update(bytes).digest(encoding);

function archiveOf(files, command) {
  const folder = folderWith(files);
  sh(folder, command);
  return readFileSync(join(folder, "archive"));
}

function npmFilesOf(url, manifest, tarball) {
  const { name, version, bin } = manifest;
  const dist = {
    tarball: `${url}/npm/${name}.tgz`,
    integrity: `sha512-${hashOf("sha512", tarball, "base64")}`,
  };
  return {
    [`/npm/${name}.tgz`]: tarball,
    [`/npm/${name}`]: {
      name,
      "dist-tags": { latest: version },
      versions: { [version]: { name, version, bin, dist } },
    },
  };
}

/** Each registry has a package `two`, which gives the number 2. npm's has the real pnpm too. */
function filesOf(url) {
  const two = { name: "two", version: "1.0.0" };
  const crate = archiveOf(
    {
      "two-1.0.0/Cargo.toml": '[package]\nname = "two"\nversion = "1.0.0"\n',
      "two-1.0.0/src/lib.rs": "pub const TWO: i32 = 2;",
    },
    "tar czf archive two-1.0.0",
  );
  const wheel = {
    "two.py": "TWO = 2",
    "two-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: two\nVersion: 1.0\n",
    "two-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "two-1.0.dist-info/RECORD": "",
  };
  const tarball = archiveOf(
    { "package/package.json": two, "package/index.js": "module.exports = 2" },
    "tar czf archive package",
  );
  return {
    ...npmFilesOf(url, two, tarball),
    ...npmFilesOf(
      url,
      pnpm,
      archiveOf({}, `cp -r '${PNPM_FOLDER}' package; tar cf - package | gzip -1 >archive`),
    ),
    "/pypi/two/": '<!DOCTYPE html><a href="two-1.0-py3-none-any.whl">two-1.0-py3-none-any.whl</a>',
    "/pypi/two/two-1.0-py3-none-any.whl": archiveOf(wheel, "/usr/bin/python3 -m zipfile -c archive two*"),
    "/cargo/config.json": { dl: `${url}/crates` },
    "/cargo/3/t/two": { name: "two", vers: "1.0.0", deps: [], features: {}, cksum: hashOf("sha256", crate) },
    "/crates/two/1.0.0/download": crate,
  };
}

async function readMavenFile(path) {
  if (!path.startsWith("/maven/")) return undefined;
  // Maven before 3.9 adds this old library to every plugin, and Debian has it under another version.
  const inDebian = path.replace("plexus-utils/1.1/plexus-utils-1.1", "plexus-utils/2.x/plexus-utils-2.x");
  const file = join(DEBIAN_MAVEN_REPOSITORY, inDebian.replace(/^\/maven|\.sha1$/g, ""));
  const bytes = await readFile(file).catch(() => undefined);
  return bytes && path.endsWith(".sha1") ? hashOf("sha1", bytes) : bytes;
}

/** Serves registries for npm, pip, cargo and Maven on loopback. */
export async function startRegistries() {
  let files = {};
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://registry");
    const file = files[pathname] ?? (await readMavenFile(pathname));
    response.writeHead(file ? 200 : 404, pathname.endsWith("/") ? { "content-type": "text/html" } : {});
    response.end(typeof file === "object" && !Buffer.isBuffer(file) ? JSON.stringify(file) : file);
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  files = filesOf(url);
  return { url, close: () => void server.close() };
}
