import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { tryParseJson, valueAt } from "@tercet/base";
import { isInside, listMatches, readStart, resolveRealPath } from "./host-files.ts";

const SITE_FOLDERS = ["lib/python*/site-packages", "lib/python*/dist-packages"];
/** Where projects keep their packages. */
const SOURCE_FOLDERS = ["src", ".", "lib", "python"];

/** A path from which Python would import the project, and the path in the workspace that must take its place. */
export interface ProjectInstall {
  installedAt: string;
  /** This is absent if the project no longer has such a module. */
  source: string | undefined;
}

const normalizeName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "_");

/**
 * Finds the uploaded project in these installations of Python. An ordinary install is a copy, on which tests would pass
 * whatever a step did. An editable install may name another checkout of the project.
 */
export function listProjectInstalls(prefixes: string[], uploaded: string): ProjectInstall[] {
  const projectName = readProjectName(uploaded);
  const sites = prefixes.flatMap((prefix) => listMatches(prefix, SITE_FOLDERS));
  const records = [...new Set(sites.flatMap((site) => resolveRealPath(site) ?? []))].flatMap((site) =>
    listMatches(site, ["*.dist-info"]),
  );
  return records.flatMap((record) => {
    const { folder, isEditable } = readInstallSource(record);
    const isFromUpload = folder !== undefined && isInside(folder, uploaded);
    if (!isFromUpload && normalizeName(basename(record).split("-")[0] ?? "") !== projectName) return [];
    if (isEditable) return folder === undefined || isFromUpload ? [] : [{ installedAt: folder, source: "." }];
    return listInstalledModules(record, isFromUpload ? folder : uploaded).map(({ installedAt, source }) => ({
      installedAt,
      source: source && relative(uploaded, source),
    }));
  });
}

function readProjectName(folder: string): string | undefined {
  const read = (name: string) => readStart(join(folder, name));
  const [, name] =
    /^\[(?:project|tool\.poetry)\]\s*\n(?:(?!\[).*\n)*?name\s*=\s*["']([\w.-]+)/m.exec(
      read("pyproject.toml").replaceAll("\r", ""),
    ) ??
    /^name\s*=\s*([\w.-]+)/m.exec(read("setup.cfg")) ??
    /\bname\s*=\s*["']([\w.-]+)["']/.exec(read("setup.py")) ??
    [];
  return name && normalizeName(name);
}

function readInstallSource(record: string): { folder?: string; isEditable?: boolean } {
  const source = tryParseJson(readStart(join(record, "direct_url.json"))) ?? null;
  const url = valueAt(source, ["url"]);
  if (typeof url !== "string" || !url.startsWith("file:///") || !valueAt(source, ["dir_info"])) return {};
  return { folder: fileURLToPath(url), isEditable: valueAt(source, ["dir_info", "editable"]) === true };
}

function listInstalledModules(record: string, project: string): ProjectInstall[] {
  const files = readStart(join(record, "RECORD"))
    .split("\n")
    .flatMap((line) => /^(\w[\w/]*\.py),/.exec(line)?.[1] ?? []);
  // Other projects may have modules in a namespace package, so only the packages inside it are this project's.
  const moduleOf = (file: string) =>
    file
      .split("/")
      .map((_, index, names) => names.slice(0, index + 1).join("/"))
      .find((folder) => files.includes(`${folder}/__init__.py`)) ?? file;
  return [...new Set(files.map(moduleOf))].map((module) => ({
    installedAt: join(dirname(record), module),
    source: listMatches(
      project,
      SOURCE_FOLDERS.map((folder) => `${folder}/${module}`),
    )[0],
  }));
}
