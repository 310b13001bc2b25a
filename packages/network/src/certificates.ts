import { X509Certificate } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createSecureContext, type SecureContext } from "node:tls";
import { type Environment, InputError, messageOf, unlessUnreadable } from "@tercet/base";

const FILE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "SSL_CERT_FILE"];
const CERTIFICATE = /-----BEGIN ((?:TRUSTED )?CERTIFICATE)-----[^-]+-----END \1-----/g;
/** OpenSSL reads only the files of a folder that are named after the hash of a certificate's subject. */
const HASHED_NAME = /^[0-9a-f]{8}\.\d+$/;

/** This changes whenever a variable that names certificate authorities does. */
export const certificateSettingsOf = (env: Environment) =>
  JSON.stringify([...FILE_VARIABLES, "SSL_CERT_DIR"].map((name) => env[name] || ""));

const certificatesIn = (text: string): string[] => text.match(CERTIFICATE) ?? [];

/** Reads the authorities that the environment names, each as PEM text. */
export function readExtraAuthorities(env: Environment): string[] {
  const inFiles = FILE_VARIABLES.flatMap((name) => (env[name] ? readCertificateFile(name, env[name]) : []));
  return [...new Set([...inFiles, ...(env.SSL_CERT_DIR ? readCertificateFolders(env.SSL_CERT_DIR) : [])])];
}

let loaded: { settings: string; context: SecureContext } | undefined;

/** Gives the TLS settings that trust the environment's authorities as well as Node's own. */
export function loadSecureContext(env: Environment): SecureContext {
  const settings = certificateSettingsOf(env);
  if (loaded?.settings === settings) return loaded.context;
  const context = createSecureContext();
  // The `ca` option would replace Node's own authorities, which Node 20 cannot list when they are the system's.
  for (const certificate of readExtraAuthorities(env)) context.context.addCACert(certificate);
  loaded = { settings, context };
  return context;
}

function readCertificateFile(variable: string, path: string): string[] {
  let text: string;
  try {
    text = readFileSync(path, "latin1");
  } catch (error) {
    throw new InputError(`${variable} names a file that cannot be read: ${messageOf(error)}.`);
  }
  const certificates = certificatesIn(text);
  if (certificates.some(isCertificate)) return certificates;
  throw new InputError(
    `${variable} names ${path}, which holds no certificate in PEM form. Convert a DER file with: openssl x509 -inform der -in FILE -out ca.pem`,
  );
}

function isCertificate(text: string): boolean {
  try {
    return Boolean(new X509Certificate(text));
  } catch {
    return false;
  }
}

/** Such a list often names the folders of several systems, so only one of them has to exist. */
function readCertificateFolders(list: string): string[] {
  const listings = list.split(delimiter).flatMap((folder) => {
    const names = unlessUnreadable(() => readdirSync(folder));
    return names ? [names.filter((name) => HASHED_NAME.test(name)).map((name) => join(folder, name))] : [];
  });
  if (listings.length === 0) throw new InputError(`SSL_CERT_DIR names no folder that can be read: ${list}.`);
  return listings.flat().flatMap(readCertificatesIfPresent);
}

export const readCertificatesIfPresent = (path: string) =>
  certificatesIn(unlessUnreadable(() => readFileSync(path, "latin1")) ?? "");
