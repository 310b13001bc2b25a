import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { rootCertificates } from "node:tls";
import type { Environment } from "@tercet/base";
import { certificateSettingsOf, readCertificatesIfPresent, readExtraAuthorities } from "./certificates.ts";

/** Where Debian, Red Hat, and Alpine and macOS keep the authorities that the system trusts. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
];

const pathsBySettings = new Map<string, string>();

/**
 * Writes one file with the environment's authorities and the usual ones, which lasts as long as this process.
 * Python, git and curl trust only the file that they are given, so a company's authority alone would cut them off
 * from every other site. Gives `undefined` if the environment names no authority.
 */
export function writeCertificateBundle(env: Environment): string | undefined {
  const settings = certificateSettingsOf(env);
  const written = pathsBySettings.get(settings);
  // A system may clear old temporary files while a service is still running.
  if (written && existsSync(written)) return written;
  const extra = readExtraAuthorities(env);
  if (extra.length === 0) return undefined;

  const all = new Set([...extra, ...SYSTEM_BUNDLES.flatMap(readCertificatesIfPresent), ...rootCertificates]);
  const folder = mkdtempSync(join(tmpdir(), "tercet-authorities-"));
  // Certificates are public, and apt reads them as another user.
  chmodSync(folder, 0o755);
  const path = join(folder, "bundle.pem");
  writeFileSync(path, `${[...all].join("\n")}\n`);
  if (pathsBySettings.size === 0) process.once("exit", removeBundles);
  pathsBySettings.set(settings, path);
  return path;
}

function removeBundles(): void {
  for (const path of pathsBySettings.values()) rmSync(dirname(path), { recursive: true, force: true });
}
