// The examples and rule pages that the page carries.
import { readdirSync, readFileSync } from "node:fs";
import { Marked } from "marked";

/** @type {{ id: string, symptom: string, source: string, case: string, files: string[] }[]} */
const examples = JSON.parse(readFileSync("web/examples.json", "utf8"));

/** Cases that only warm the page up: choices, removals and secrets, which a large stack has and no example does. */
const REHEARSED = ["pulumi/look-alikes-ambiguous", "pulumi/unrelated-create-and-delete", "pulumi/secrets-ciphertext", "refactors/two-lists-in-other-orders"];

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function exampleLinks() {
  return examples
    .map(
      ({ id, symptom, source }) =>
        `<li><a href="#example=${id}"><strong>${escapeHtml(symptom)}</strong> <span>${escapeHtml(source)}</span></a></li>`,
    )
    .join("\n");
}

/** JSON for a map from each example's id to its files' names and texts, and then the files of each rehearsed case. */
export function exampleFiles() {
  /** @param {string} path */
  const read = (path) => {
    const text = readFileSync(path, "utf8");
    // A JSON string holds no raw line break, so this leaves every value as it was.
    return path.endsWith(".json") ? text.replace(/\n\s*/g, "") : text;
  };
  /** @param {string} folder @param {string[]} names */
  const filesOf = (folder, names) => names.map((name) => [name, read(`tests/cases/${folder}/${name}`)]);
  return JSON.stringify([
    examples.map((example) => [example.id, filesOf(example.case, example.files)]),
    REHEARSED.map((folder) => filesOf(folder, JSON.parse(read(`tests/cases/${folder}/expect.json`)).files)),
  ]);
}

/** @param {string} fileName */
const ruleId = (fileName) => fileName.replace(/\.md$/, "").replaceAll("_", "-");

const markdown = new Marked({
  renderer: {
    html: ({ text }) => escapeHtml(text),
    // A rule's page sits under the page's own two levels of heading.
    heading({ tokens, depth }) {
      return `<h${depth + 2}>${this.parser.parseInline(tokens)}</h${depth + 2}>`;
    },
    link({ href, tokens }) {
      const target = href.startsWith("https://")
        ? `href="${escapeHtml(href)}" target="_blank" rel="noreferrer"`
        : `href="#rule=${ruleId(href)}"`;
      return `<a ${target}>${this.parser.parseInline(tokens)}</a>`;
    },
  },
});

export function ruleTemplates() {
  return readdirSync("src/sealed/rules")
    .filter((name) => name.endsWith(".md"))
    .sort()
    .map((name) => {
      const html = markdown.parse(readFileSync(`src/sealed/rules/${name}`, "utf8"), { async: false });
      return `<template id="rule-${ruleId(name)}"><div class="prose">${html}</div></template>`;
    })
    .join("\n");
}
