import { withCommas } from "@tercet/base";
import { type Alias, type Document, isAlias, isCollection, isNode, isPair, isScalar, type Node } from "yaml";

const MAX_ADDED_CHARACTERS = 2_000_000;
const MAX_DEPTH = 100;

/** A node, with the aliases in it written out. */
interface Measured {
  node: unknown;
  characters: number;
  depth: number;
}

/**
 * Puts in each alias's place the node that it names. The library's own guard counts aliases, which refuses a long plan
 * whose steps share one anchor. What makes a bomb is the size that they come to, so that is what is limited.
 */
export function expandAliases(document: Document, lineOf: (node: Node) => number): void {
  /** An anchor has no measure while its own node is being read. */
  const anchors = new Map<string, { measured?: Measured }>();
  let addedCharacters = 0;

  function resolve(alias: Alias): Measured {
    const refusal = (problem: string) => new Error(`line ${lineOf(alias)} has *${alias.source}, ${problem}`);
    const anchor = anchors.get(alias.source);
    if (!anchor) throw refusal(`and no &${alias.source} comes before it`);
    if (!anchor.measured) throw refusal("within the value that it names");
    if (anchor.measured.depth > MAX_DEPTH) throw refusal(`which is nested beyond the limit of ${MAX_DEPTH}`);
    addedCharacters += anchor.measured.characters;
    if (addedCharacters > MAX_ADDED_CHARACTERS)
      throw refusal(
        `with which the aliases come to more than the limit of ${withCommas(MAX_ADDED_CHARACTERS)} characters`,
      );
    return anchor.measured;
  }

  function measure(node: unknown): Measured {
    if (isAlias(node)) return resolve(node);
    const anchor: { measured?: Measured } = {};
    if (isNode(node) && node.anchor) anchors.set(node.anchor, anchor);
    // Two for the punctuation that any value has around it.
    const whole = { node, characters: 2 + (isScalar(node) ? (node.source?.length ?? 0) : 0), depth: 0 };
    const include = (part: unknown) => {
      const measured = measure(part);
      whole.characters += measured.characters;
      whole.depth = Math.max(whole.depth, measured.depth + (isPair(node) ? 0 : 1));
      return measured.node;
    };
    if (isPair(node)) {
      const { key } = node;
      [node.key, node.value] = [include(key), include(node.value)];
      // JSON has no such key. The library would write it out as text, which grows with each level that quotes it.
      if (isNode(key) && isCollection(node.key))
        throw new Error(`line ${lineOf(key)} has a list or a map as a key; if it is text, put it in quotes`);
    }
    if (isCollection(node)) node.items = node.items.map(include);
    anchor.measured = whole;
    return whole;
  }

  measure(document.contents);
}
