import { existsSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { escapeControlCharacters, InputError, messageOf } from "@tercet/base";
import { locateShippedFile, readTextFile } from "@tercet/config";
import { EXIT } from "../../process/exit-codes.ts";
import { printNotice } from "../../terminal/output.ts";
import { commandName } from "../../terminal/run-summary.ts";

export async function main(): Promise<number> {
  const path = process.env.TERCET_CONFIG || (existsSync("tercet.yml") ? "tercet.yml" : "tercet.yaml");
  if (/\.json$/i.test(path))
    throw new InputError(`JSON has no comments, so name a .yaml file in place of ${path}.`);
  const schema = relative(dirname(resolve(path)), locateShippedFile("schemas/config.json"));
  const text = `# yaml-language-server: $schema=${encodeURI(schema)}\n${readTextFile(locateShippedFile("templates/tercet.yaml"))}`;
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    throw new InputError(
      existsSync(path)
        ? `${path} exists already, and is left as it is. Name another file with --config.`
        : `Cannot write ${path}: ${messageOf(error)}`,
    );
  }
  printNotice(
    escapeControlCharacters(
      `Wrote ${path}. Add your tool servers to it, and then check it with: ${commandName()} doctor`,
    ),
  );
  return EXIT.ok;
}
