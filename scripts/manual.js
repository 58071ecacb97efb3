// An mdBook preprocessor: adds the rule pages to the manual, and loads the app where a page embeds it.
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

/** @typedef {{name: string, content: string, path: string, sub_items: Item[], parent_names: string[]}} Chapter */
/** @typedef {{Chapter?: Chapter, PartTitle?: string}} Item */

const RULES = new URL("../src/sealed/rules/", import.meta.url);
// `make manual` copies dist/ here. Set WHYREPLACE_APP to use a copy that is hosted elsewhere.
const APP = process.env.WHYREPLACE_APP ?? "./app";

/** @param {string} file @returns {Item} */
function rulePage(file) {
  const name = file.replace(/\.md$/, "").replaceAll("_", "-");
  const content = readFileSync(new URL(file, RULES), "utf8");
  return { Chapter: { name, content, path: `rules/${name}.md`, sub_items: [], parent_names: [] } };
}

/** @param {Chapter} chapter */
function adapt(chapter) {
  // Files of the repository outside docs/ are not part of the site.
  chapter.content = chapter.content.replace(/\[([^\]]*)\]\(\.\.\/([^)]*)\)/g, "$1 (`$2`)");
  if (/^<why-replace /m.test(chapter.content.replace(/^```.*?^```/gms, ""))) {
    chapter.content += `\n<script type="module" src="${APP}/whyreplace.js"></script>\n`;
  }
}

if (process.argv[2] !== "supports") {
  /** @type {[unknown, {items: Item[]}]} */
  const [, book] = JSON.parse(await text(process.stdin));
  for (const { Chapter } of book.items) if (Chapter) adapt(Chapter);
  const pages = readdirSync(RULES).filter((file) => file.endsWith(".md"));
  book.items.push({ PartTitle: "Rules" }, ...pages.sort().map(rulePage));
  process.stdout.write(JSON.stringify(book));
}
