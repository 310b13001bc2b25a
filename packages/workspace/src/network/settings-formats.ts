import { parseXml, XmlElement, type XmlNode } from "@rgrove/parse-xml";
import { parse as parseIni } from "ini";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import * as z from "zod";
import { addressesIn, registryVariablesOf, withoutCredentials } from "./registry-variables.ts";

/** What setup is told of one of the user's settings files. It is built anew from the keys that name registries. */
export interface RegistrySettings {
  variables?: Record<string, string>;
  /** The file for setup's home folder, in which later commands need to find the same mirrors. */
  text?: string;
  addresses?: string[];
}

/** An address that is filled in from a variable is left out, because the variable may be a token. */
const isPlainAddress = (text: string) =>
  addressesIn(text).length > 0 && !/[$]\{/.test(withoutCredentials(text));

const textEntriesOf = (section: unknown) =>
  Object.entries(section ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === "string");

export function npmSettingsOf(text: string): RegistrySettings {
  const entries = textEntriesOf(parseIni(text));
  const registries = entries.filter(
    ([key, value]) => /^(@[\w.-]+:)?registry$/.test(key) && isPlainAddress(value),
  );
  return {
    variables: registryVariablesOf({ npm_config_cafile: Object.fromEntries(entries).cafile }),
    text: registries.map(([key, value]) => `${key}=${withoutCredentials(value)}\n`).join(""),
    addresses: registries.map(([, value]) => value),
  };
}

export function pipSettingsOf(text: string): RegistrySettings {
  // In Python's dialect, an indented line continues a value, and a colon may stand for the equals sign.
  const joined = text.replace(/^\s*[#;].*/gm, "").replace(/\s*\n[ \t]+(?![\w-]+\s*=)(?=\S)/g, " ");
  const sections = parseIni(joined.replace(/^([\w-]+)\s*:/gm, "$1="));
  const entries = [sections.global, sections.install].flatMap(textEntriesOf);
  const variables = entries.map(([key, value]) => [`PIP_${key.toUpperCase().replaceAll("-", "_")}`, value]);
  return { variables: registryVariablesOf(Object.fromEntries(variables)) };
}

export const goSettingsOf = (text: string): RegistrySettings => ({
  variables: registryVariablesOf(Object.fromEntries(textEntriesOf(parseIni(text)))),
});

const OptionalText = z.string().optional();
const CargoConfig = z.object({
  source: z
    .record(z.string(), z.object({ registry: OptionalText, "replace-with": OptionalText }))
    .default({}),
  registries: z.record(z.string(), z.object({ index: OptionalText })).default({}),
  http: z.object({ cainfo: OptionalText }).default({}),
});

export function cargoSettingsOf(text: string): RegistrySettings {
  const config = CargoConfig.parse(parseToml(text));
  const keepAddresses = <Key extends string>(tables: Record<string, { [key in Key]?: string }>, key: Key) =>
    Object.entries(tables).flatMap(([name, { [key]: address }]) =>
      address && isPlainAddress(address) ? [{ name, address: withoutCredentials(address) }] : [],
    );
  const [sources, registries] = [
    keepAddresses(config.source, "registry"),
    keepAddresses(config.registries, "index"),
  ];
  const kept = [...sources, ...registries];
  const source: Record<string, object> = Object.fromEntries(
    sources.map(({ name, address }) => [name, { registry: address }]),
  );
  for (const [name, { "replace-with": replacement }] of Object.entries(config.source))
    if (kept.some((other) => other.name === replacement))
      source[name] = { ...source[name], "replace-with": replacement };
  const indexes = Object.fromEntries(registries.map(({ name, address }) => [name, { index: address }]));
  return {
    variables: registryVariablesOf({ CARGO_HTTP_CAINFO: config.http.cainfo }),
    text: kept.length > 0 ? stringifyToml({ source, registries: indexes }) : "",
    addresses: kept.map(({ address }) => address),
  };
}

const childrenNamed = (parents: { children: XmlNode[] }[], name: string) =>
  parents
    .flatMap(({ children }) => children)
    .filter((child): child is XmlElement => child instanceof XmlElement && child.name === name);

const xmlElementOf = (name: string, text: string) =>
  `<${name}>${text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)}</${name}>`;

export function mavenSettingsOf(text: string): RegistrySettings {
  const mirrors = childrenNamed(
    childrenNamed(childrenNamed([parseXml(text)], "settings"), "mirrors"),
    "mirror",
  )
    .map((mirror) => (name: string) => childrenNamed([mirror], name)[0]?.text.trim() ?? "")
    .filter((field) => isPlainAddress(field("url")) && field("blocked") !== "true");
  const elements = mirrors.map((field) => {
    const names = ["id", "mirrorOf", "url"].filter(field);
    return `<mirror>${names.map((name) => xmlElementOf(name, withoutCredentials(field(name)))).join("")}</mirror>`;
  });
  return {
    text: mirrors.length > 0 ? `<settings><mirrors>${elements.join("")}</mirrors></settings>\n` : "",
    addresses: mirrors.map((field) => field("url")),
  };
}
