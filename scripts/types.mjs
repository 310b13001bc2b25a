import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";

/**
 * Writes the declarations that the package's exports reach, and no others, with each workspace package named by its path.
 * @param {string} root
 */
export function writeTypes(root) {
  const emitted = mkdtempSync(join(tmpdir(), "tercet-types-"));
  try {
    const flags = [
      "--noEmit",
      "false",
      "--declaration",
      "--emitDeclarationOnly",
      "--rootDir",
      ".",
      "--outDir",
      emitted,
    ];
    execFileSync(join(root, "node_modules/.bin/tsc"), flags, { cwd: root, stdio: ["ignore", 2, 2] });
    const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const files = new Set(
      Object.values(exports).flatMap(({ types }) => (types ? [relative("dist/types", types)] : [])),
    );
    for (const file of files) {
      const text = readFileSync(join(emitted, file), "utf8").replace(
        /(from |import\()"(\.[^"]+|@tercet\/[^"]+)"/g,
        (_match, lead, specifier) => {
          const source = specifier.startsWith(".")
            ? join(dirname(file), specifier)
            : `packages/${specifier.split("/")[1]}/src/index.ts`;
          files.add(source.replace(/\.[jt]s$/, ".d.ts"));
          return `${lead}"./${relative(dirname(file), source).replace(/\.ts$/, ".js")}"`;
        },
      );
      mkdirSync(dirname(join(root, "dist/types", file)), { recursive: true });
      writeFileSync(join(root, "dist/types", file), text);
    }
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}
