// Lists the files that a drop or a chosen folder stands for. src/ui/host.rs reads the result.

/**
 * @typedef {object} Rules What the core says of folders.
 * @property {(name: string) => boolean} is_skipped_file
 * @property {(name: string) => boolean} is_skipped_folder
 * @property {() => number} max_files
 */

/** @typedef {"unreadable" | "closed-folder" | "nothing-to-read" | "too-many"} Obstacle src/bin/worker/intake.rs words them. */
/** @typedef {{ name: string, content: File | Obstacle, found: boolean }} Listed */
/** @typedef {{ files: Listed[], skipped: number }} Listing */

/** @typedef {{ name: string, file: () => Promise<File> }} FileEntry */
/** @typedef {{ name: string, entries: () => Promise<Entry[]> }} FolderEntry */
/** @typedef {FileEntry | FolderEntry} Entry What the browser's three ways into a folder have in common. */

/** Must be called during the event, after which the browser forgets the items. @param {DataTransfer} data */
export function droppedEntries(data) {
  /** @type {Entry[]} */
  const entries = [];
  for (const item of data.items) {
    const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
    if (entry?.isDirectory) entries.push(droppedFolder(item, entry));
    else if (file) entries.push(fromFile(file));
  }
  return entries;
}

/** @param {DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle> }} item @param {FileSystemEntry} entry */
function droppedFolder(item, entry) {
  // Chromium reads no entries in a page from the disk, but gives it handles. Asking for one in a sandbox ends the tab.
  const isOfflineCopy = location.protocol === "file:" && top === self;
  if (!isOfflineCopy || !item.getAsFileSystemHandle) return fromEntry(entry);
  const handle = item.getAsFileSystemHandle();
  return { name: entry.name, entries: async () => entriesOfHandle(await handle) };
}

/** @param {File} file @returns {Entry} */
const fromFile = (file) => ({ name: file.name, file: async () => file });

/** @param {FileSystemEntry} entry @returns {Entry} */
function fromEntry(entry) {
  const { name } = entry;
  if (entry.isFile) return { name, file: () => new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends)) };
  async function entries() {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const all = [];
    while (true) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((...ends) => reader.readEntries(...ends));
      if (batch.length === 0) return all.map(fromEntry);
      all.push(...batch);
    }
  }
  return { name, entries };
}

/** @param {FileSystemHandle} folder @returns {Promise<Entry[]>} */
async function entriesOfHandle(folder) {
  const entries = [];
  for await (const handle of /** @type {FileSystemDirectoryHandle} */ (folder).values()) {
    const { name } = handle;
    if (handle instanceof FileSystemFileHandle) entries.push({ name, file: () => handle.getFile() });
    else entries.push({ name, entries: () => entriesOfHandle(handle) });
  }
  return entries;
}

/** The picker gives a flat list, which this makes a tree again. @param {File[]} files @returns {Entry[]} */
export function chosenEntries(files, depth = 0) {
  const entries = [];
  /** @type {Map<string, File[]>} */
  const folders = new Map();
  for (const file of files) {
    const [name, ...below] = file.webkitRelativePath.split("/").slice(depth);
    if (below.length === 0) entries.push(fromFile(file));
    else if (folders.has(name)) folders.get(name)?.push(file);
    else folders.set(name, [file]);
  }
  for (const [name, inside] of folders) entries.push({ name, entries: async () => chosenEntries(inside, depth + 1) });
  return entries;
}

/** What the user gave by name is never skipped. @param {Entry[]} given @param {Rules} rules @returns {Promise<Listing>} */
export async function list(given, rules) {
  /** @type {Listed[]} */
  const files = [];
  let skipped = 0;
  for (const entry of given) {
    if ("file" in entry) {
      files.push({ name: entry.name, content: await entry.file(), found: false });
      continue;
    }
    const folder = await listFolder(entry, rules);
    files.push(...folder.files);
    skipped += folder.skipped;
  }
  return { files, skipped };
}

/** @param {FolderEntry} root @param {Rules} rules @returns {Promise<Listing>} */
async function listFolder(root, rules) {
  /** @param {Obstacle} content */
  const refusal = (content, skipped = 0) => ({ files: [{ name: root.name, content, found: false }], skipped });
  /** @type {Promise<Listed>[]} */
  const files = [];
  let skipped = 0;
  const folders = [{ path: root.name, folder: root }];
  for (const { path, folder } of folders) {
    const entries = await folder.entries().catch(() => undefined);
    if (!entries && folder === root) return refusal("closed-folder");
    if (!entries) files.push(Promise.resolve({ name: path, content: "unreadable", found: true }));
    for (const entry of entries ?? []) {
      const name = `${path}/${entry.name}`;
      const isSkipped = "file" in entry ? rules.is_skipped_file(entry.name) : rules.is_skipped_folder(entry.name);
      if (isSkipped) skipped += 1;
      else if ("file" in entry) files.push(foundFile(name, entry));
      else folders.push({ path: name, folder: entry });
      // The verdict on some of the files could pass for that on all.
      if (files.length > rules.max_files()) return refusal("too-many");
    }
  }
  if (files.length === 0) return refusal("nothing-to-read", skipped);
  return { files: (await Promise.all(files)).sort((one, other) => (one.name < other.name ? -1 : 1)), skipped };
}

/** @param {string} name @param {FileEntry} entry @returns {Promise<Listed>} */
async function foundFile(name, entry) {
  return { name, content: await entry.file().catch(() => /** @type {const} */ ("unreadable")), found: true };
}
