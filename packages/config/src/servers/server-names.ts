import { sha256 } from "@tercet/base";
import { Name } from "@tercet/contracts";

/** This leaves half of a tool's 64 characters for the tool's own name. */
const LONGEST_NAME = 30;
const HASH_LENGTH = 6;

/**
 * The name under which a server's tools are known. Other clients allow any text as a name. The result depends on nothing
 * but that text, so adding a server never renames another server's tools.
 */
export function serverNameOf(written: string): string {
  if (Name.safeParse(written).success) return written;
  const withoutAccents = written.normalize("NFKD").replace(/\p{M}/gu, "");
  const words = withoutAccents.split(/[^\w-]+/).filter(Boolean);
  const name = words.join("_");
  const losesLetters = /(?![\w])[\p{L}\p{N}]/u.test(withoutAccents);
  if (name !== "" && name.length <= LONGEST_NAME && !losesLetters) return name;

  // A long name is usually an address, whose end says most.
  const room = LONGEST_NAME - HASH_LENGTH - 1;
  const end = name.length > room ? name.slice(-room - 1).replace(/^[^_]*_|^./, "") : name;
  return `${end || "server"}_${sha256(written.normalize()).slice(0, HASH_LENGTH)}`;
}

/** Lets a tool's name or a glob start with its server's name as that is written, as in `com.example/crm__*`. */
export function withServerName(pattern: string): string {
  return pattern.replace(
    /^(!?)([^*?{}[\]()|\\]+?)(?=__)/,
    (_start, negation: string, written: string) => `${negation}${serverNameOf(written)}`,
  );
}
