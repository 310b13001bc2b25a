// Finds Markdown pages and checks their links, for the docs test and for the check of the installed package.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import Slugger from "github-slugger";
import { marked } from "marked";
import { globSync } from "tinyglobby";

/** The paths of all pages under a folder, relative to that folder. @param {string} root */
export const findPages = (root) =>
  globSync("**/*.md", { cwd: root, ignore: ["**/node_modules/**", "dist/**"] }).sort();

/** Every token of a page in reading order, including those inside lists and tables. @param {string} path */
export function readTokens(path) {
  /** @type {import("marked").Token[]} */
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(path, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

/** @param {import("marked").Token} token @returns {string} */
function plainText(token) {
  if ("tokens" in token && token.tokens) return token.tokens.map(plainText).join("");
  return "text" in token ? token.text : "";
}

/** The anchors that GitHub gives to a page's headings. @param {string} path */
function readAnchors(path) {
  const slugger = new Slugger();
  return readTokens(path).flatMap((token) =>
    token.type === "heading" ? slugger.slug(plainText(token)) : [],
  );
}

/**
 * The relative links and images of a page that lead to no file under `root`, or to no section of that file.
 * @param {string} root @param {string} page
 */
export function findBrokenLinks(root, page) {
  const from = join(root, page);
  /** @param {string} link */
  function leadsSomewhere(link) {
    const [file, anchor] = link.split("#").map(decodeURIComponent);
    const target = file ? join(dirname(from), file) : from;
    if (relative(root, target).startsWith("..") || !existsSync(target)) return false;
    return !anchor || (target.endsWith(".md") && readAnchors(target).includes(anchor));
  }
  return readTokens(from)
    .flatMap((token) => (token.type === "link" || token.type === "image" ? String(token.href) : []))
    .filter((link) => !URL.canParse(link) && !leadsSomewhere(link));
}
