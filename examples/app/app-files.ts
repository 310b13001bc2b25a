/** The form's handler is right, and so is the logic. But a button of this type does not submit its form. */
export const DEAD_BUTTON = '<button type="button">Add</button>';
export const LIVE_BUTTON = '<button type="submit">Add</button>';

/** What the scripted builder writes first. */
export const APP_FILES: Record<string, string> = {
  "package.json": `{
  "name": "reading-list",
  "private": true,
  "type": "module",
  "scripts": { "start": "node server.js", "test": "node --test" }
}
`,
  "server.js": `import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

const FILES = { "/": "index.html", "/page.js": "page.js", "/list.js": "list.js" };

createServer(async ({ url }, response) => {
  if (!Object.hasOwn(FILES, url)) return response.writeHead(404).end();
  const type = url === "/" ? "text/html" : "text/javascript";
  response.writeHead(200, { "content-type": type }).end(await readFile(FILES[url]));
}).listen(3000, "localhost", () => console.log("The reading list is at http://localhost:3000/"));
`,
  "list.js": `export function withBook(books, title) {
  return title.trim() === "" ? books : [...books, title.trim()];
}
`,
  "list.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { withBook } from "./list.js";

test("a book is added last", () => assert.deepEqual(withBook(["Emma"], " Ulysses "), ["Emma", "Ulysses"]));
test("a blank title is not added", () => assert.deepEqual(withBook([], " "), []));
`,
  "page.js": `import { withBook } from "./list.js";

let books = JSON.parse(localStorage.books ?? "[]");

function show() {
  const items = books.map((title) => Object.assign(document.createElement("li"), { textContent: title }));
  document.querySelector("ol").replaceChildren(...items);
  document.querySelector("p").hidden = books.length > 0;
}

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  books = withBook(books, event.target.elements.book.value);
  localStorage.books = JSON.stringify(books);
  event.target.reset();
  show();
});
show();
`,
  "index.html": `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Reading list</title>
<style>
  body { max-width: 32rem; margin: 3rem auto; padding: 0 1rem; background: #f7f1e3; color: #2d2418; font: 1.15rem/1.5 Georgia, serif; }
  form { display: flex; gap: 0.5rem; align-items: end; }
  label { display: grid; flex: 1; min-width: 0; }
  input, button { min-width: 0; padding: 0.5rem 1rem; border: 1px solid #7a2e1d; border-radius: 0.3rem; font: inherit; }
  button { flex: none; background: #7a2e1d; color: white; }
  li { padding: 0.5rem 0; border-bottom: 1px solid #d9cdb0; }
</style>
<h1>Reading list</h1>
<form>
  <label>Title <input name="book"></label>
  ${DEAD_BUTTON}
</form>
<p>There is nothing to read yet.</p>
<ol></ol>
<script type="module" src="page.js"></script>
</html>
`,
};
