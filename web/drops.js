// Takes drops and chosen folders from the moment that the page is drawn, and holds them until the app listens.
import { chosenEntries, droppedEntries, list } from "./folders.js";

/** @import { Entry, Listing, Rules } from "./folders.js" */

/** The function returned is given the app's listener, which first hears of all that came before. @param {Rules} rules */
export function watchDrops(rules) {
  /** @type {Entry[][]} */
  const held = [];
  /** @type {(entries: Entry[]) => void} */
  let give = (entries) => void held.push(entries);

  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const entries = event.dataTransfer ? droppedEntries(event.dataTransfer) : [];
    if (entries.length === 0) return;
    event.preventDefault();
    give(entries);
  });

  // It stays out of the document, whose one file input takes files.
  const picker = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  picker.addEventListener("change", () => {
    const entries = chosenEntries([...(picker.files ?? [])]);
    // Emptied, so that choosing the same folder again is a change.
    picker.value = "";
    // A folder without files comes without its name.
    give(entries.length > 0 ? entries : [{ name: "the chosen folder", entries: async () => [] }]);
  });
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("[data-choose-folder]")) picker.click();
  });

  /** @param {(listing: Promise<Listing>) => void} listener */
  return (listener) => {
    give = (entries) => listener(list(entries, rules));
    for (const entries of held.splice(0)) give(entries);
  };
}
