import { dirname } from "node:path";
import { listMatches, resolveRealPath } from "./host-files.ts";
import { CREDENTIAL_FILES } from "./layouts.ts";
import type { VisibleFiles } from "./visible-files.ts";

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];

/** Only these parts of /etc are visible, because services keep their secrets in /etc too. */
const ETC_PARTS = [
  ...["alternatives", "ld.so.cache", "group", "hosts", "nsswitch.conf", "resolv.conf"],
  ...["os-release", "protocols", "services", "mime.types", "fonts"],
  ...["ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "pki/java", "crypto-policies"],
];

/** Distributions move these toolchains' own settings to /etc, and the toolchains do not start without them. */
const ETC_TOOLCHAINS = ["java", "java-*", "maven", "php/*/cli", "php/*/mods-available", "chromium.d"];

/** Shows what every command sees, on any worker: the system's programs, and parts of /etc. */
export function showSystemFiles(files: VisibleFiles): void {
  const toolchainSettings = listMatches("/etc", ETC_TOOLCHAINS);
  for (const path of [...SYSTEM_FOLDERS, ...listMatches("/etc", ETC_PARTS), ...toolchainSettings])
    files.show(path);
  for (const folder of ["/usr", "/usr/local", ...toolchainSettings]) omitCredentialsIn(files, folder);
}

/** A version manager may keep this Node in a home folder. */
export function showOwnNode(files: VisibleFiles): void {
  const prefix = dirname(dirname(process.execPath));
  for (const path of [dirname(process.execPath), ...listMatches(prefix, ["lib", "include"])])
    files.show(path);
  omitCredentialsIn(files, prefix);
}

export function omitCredentialsIn(files: VisibleFiles, folder: string): void {
  for (const path of listMatches(folder, CREDENTIAL_FILES)) files.omit(resolveRealPath(path) ?? path);
}
