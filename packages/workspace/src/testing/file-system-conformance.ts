import type { FileSystem } from "@saddlery/contracts";
import {
  bytesOf,
  check,
  checkAnnounces,
  checkAnswers,
  checkList,
  checkMissing,
  checkRead,
  checkRealPath,
  checkSize,
  checkType,
  checkUnreadable,
} from "./file-system-checks.js";
import type { FileTree } from "./memory-file-system.js";

/** Connects the conformance suite to the file system under test. */
export interface FileSystemHarness {
  /** Returns a new file system that holds exactly these files below `root`. Their paths are absolute. */
  create(files: FileTree): FileSystem | Promise<FileSystem>;
  /** Adds or replaces files in the most recently created file system. Enables the cases on changes and `watch`. */
  write?(files: FileTree): unknown;
  /** The folder that the files go in. It must not be reached through a link. Default: `/project`. */
  root?: string;
  /** Enables the symlink cases, so `create` must support links. Set it if links can exist: guards depend on them. */
  links?: boolean;
  /** Enables the case on empty folders, so `create` must support them. */
  emptyFolders?: boolean;
}

/** One check. Give it to any runner: `test(name, run)`. Run cases one at a time. */
export interface ConformanceCase {
  name: string;
  /** Rejects with what the file system got wrong. */
  run(): Promise<void>;
}

type Cases = Record<string, ConformanceCase["run"]>;
type Contents = Record<string, string | Uint8Array>;

/** A harness, for cases that write their paths relative to its root. */
interface Fixture {
  root: string;
  at(path: string): string;
  create(files: FileTree): Promise<FileSystem>;
  write(files: FileTree): Promise<void>;
}

const EVERY_BYTE = Uint8Array.from({ length: 256 }, (_, index) => 255 - index);
const LONG_TEXT = Array.from({ length: 30_000 }, (_, index) => `Line ${index} of a long café menu\n`).join(
  "",
);
const ODD_NAMES = ["a b", "茶 é😀", "a%20b", "a#b?c&d+e", 'it\'s "$x"', "[a]*{b}", "-n", "~", "__proto__"];

function lookupCases({ root, at, create }: Fixture): Cases {
  /** Each name is tried as a folder and as the start of a file's name. */
  async function findsNames(names: string[]): Promise<void> {
    const fs = await create(Object.fromEntries(names.map((name) => [`${name}/${name}.md`, name])));
    await checkList(fs, root, Object.fromEntries(names.map((name) => [name, "directory"])));
    for (const name of names) {
      await checkType(fs, at(name), "directory");
      await checkList(fs, at(name), { [`${name}.md`]: "file" });
      await checkRead(fs, at(`${name}/${name}.md`), name);
    }
  }

  return {
    "has a name": async () => {
      const { name } = await create({ "a.md": "A" });
      check(typeof name === "string" && name.trim() !== "", "name must not be empty");
    },
    "tells files from folders": async () => {
      const fs = await create({ LICENSE: "A", "v1.0/deep/a.md": "A" });
      await checkType(fs, root, "directory");
      await checkType(fs, at("LICENSE"), "file");
      await checkType(fs, at("v1.0"), "directory");
      await checkType(fs, at("v1.0/deep/a.md"), "file");
    },
    "gives sizes in bytes": async () => {
      await checkSize(await create({ "a.md": "茶 😀\n" }), at("a.md"), "茶 😀\n");
    },
    "gives undefined from stat for a missing path": async () => {
      const fs = await create({ "a.md": "A", "docs/b.md": "B" });
      for (const path of ["none", "none/deep/a.md", "doc", "a.md/below"]) await checkMissing(fs, at(path));
    },
    "answers stat above and beside its root": async () => {
      const fs = await create({ "a.md": "A" });
      const names = root.split("/");
      for (let count = 1; count < names.length; count++) {
        const above = names.slice(0, count).join("/");
        await checkAnswers(fs, above || "/");
        await checkMissing(fs, `${above}/saddlery-no-such-folder/a.md`);
      }
      if (root !== "/") await checkMissing(fs, `${root}-saddlery-beside/a.md`);
    },
    "reads nothing from a missing path or a folder": async () => {
      const fs = await create({ "docs/a.md": "A" });
      await checkUnreadable(fs, at("none.md"));
      await checkUnreadable(fs, at("docs"));
      const entries = await fs.list(at("none")).catch(() => []);
      check(entries.length === 0, "list() must reject or give nothing for a missing folder");
    },
    "lists the names directly in a folder": async () => {
      const fs = await create({ "a.md": "A", "docs/b.md": "B", "docs/deep/c.md": "C", "docs2/d.md": "D" });
      await checkList(fs, root, { "a.md": "file", docs: "directory", docs2: "directory" });
      await checkList(fs, at("docs"), { "b.md": "file", deep: "directory" });
    },
    "lists a folder of more than 1,000 files": async () => {
      const names = Array.from({ length: 1001 }, (_, index) => `${index}.md`);
      const fs = await create(Object.fromEntries(names.map((name) => [name, "A"])));
      await checkList(fs, root, Object.fromEntries(names.map((name) => [name, "file"])));
    },
    "finds dot files and ignored folders": () => findsNames([".claude", ".git", "node_modules"]),
    "finds unusual names": () => findsNames(ODD_NAMES),
    "resolves a plain path to itself, if it has realPath": async () => {
      const fs = await create({ "docs/a.md": "A" });
      for (const path of [root, at("docs"), at("docs/a.md")]) await checkRealPath(fs, path, path);
      await checkRealPath(fs, at("docs/none.md"), undefined);
    },
  };
}

function contentCases({ at, create }: Fixture): Cases {
  async function keeps(files: Contents): Promise<void> {
    const fs = await create(files);
    for (const [path, content] of Object.entries(files)) {
      await checkType(fs, at(path), "file");
      await checkRead(fs, at(path), content);
    }
  }

  return {
    "keeps text exactly": () => keeps({ "a.md": "  Café 😀 \uFFFD\t\n\n", "b.md": "No line end" }),
    "keeps CRLF": () => keeps({ "a.md": "One\r\nTwo\rThree\r\n" }),
    "keeps a byte order mark": () => keeps({ "a.md": "\uFEFF---\n" }),
    "keeps binary files": () => keeps({ "a.png": EVERY_BYTE }),
    "keeps text that is not UTF-8": () =>
      keeps({
        "utf-16.md": Uint8Array.of(0xff, 0xfe, 0x41, 0x00),
        "windows-1252.md": Uint8Array.of(0x43, 0x61, 0x66, 0xe9),
      }),
    "keeps empty files": () => keeps({ "a.md": "" }),
    "reads long files whole": () => keeps({ "a.md": LONG_TEXT }),
    "reads long lines whole": () => keeps({ "a.md": `${"word ".repeat(40_000)}end` }),
    "does not stop before maxBytes": async () => {
      const fs = await create({ "short.md": "é😀", "long.md": LONG_TEXT });
      // Some of these fall inside a character.
      for (const maxBytes of [1, 3, 6, 7]) await checkRead(fs, at("short.md"), "é😀", maxBytes);
      const { length } = bytesOf(LONG_TEXT);
      for (const maxBytes of [4096, length + 1]) await checkRead(fs, at("long.md"), LONG_TEXT, maxBytes);
      await checkRead(fs, at("long.md"), LONG_TEXT);
    },
    "answers many requests at once": async () => {
      const names = Array.from({ length: 64 }, (_, index) => `${index}.md`);
      const fs = await create(Object.fromEntries(names.map((name) => [name, name])));
      await Promise.all(names.slice(0, fs.maxConcurrency).map((name) => checkRead(fs, at(name), name)));
    },
  };
}

function emptyFolderCases({ root, at, create }: Fixture): Cases {
  return {
    "finds empty folders": async () => {
      const fs = await create({ "empty/": "" });
      await checkList(fs, root, { empty: "directory" });
      await checkType(fs, at("empty"), "directory");
      await checkList(fs, at("empty"), {});
    },
  };
}

function linkCases({ root, at, create }: Fixture): Cases {
  const linked = {
    "docs/a.md": "Text",
    "docs/up.md": { link: "../file.md" },
    "file.md": { link: "docs/a.md" },
    folder: { link: "docs" },
  };
  const broken = { "gone.md": { link: "none.md" }, "loop.md": { link: "loop.md" } };
  return {
    "lists links as links": async () => {
      await checkList(await create(linked), root, { docs: "directory", "file.md": "link", folder: "link" });
    },
    "follows links in stat, list and read": async () => {
      const fs = await create(linked);
      await checkType(fs, at("file.md"), "file");
      await checkSize(fs, at("file.md"), "Text");
      await checkType(fs, at("folder"), "directory");
      await checkList(fs, at("folder"), { "a.md": "file", "up.md": "link" });
      await checkRead(fs, at("folder/up.md"), "Text");
    },
    "resolves every link in a path, if it has realPath": async () => {
      const fs = await create(linked);
      await checkRealPath(fs, at("folder"), at("docs"));
      for (const path of ["file.md", "folder/a.md", "folder/up.md"])
        await checkRealPath(fs, at(path), at("docs/a.md"));
    },
    "finds nothing behind a broken link": async () => {
      const fs = await create(broken);
      for (const name of Object.keys(broken)) {
        await checkMissing(fs, at(name));
        await checkUnreadable(fs, at(name));
      }
    },
    "lists a broken link, and gives it no real path": async () => {
      const fs = await create(broken);
      await checkList(fs, root, { "gone.md": "link", "loop.md": "link" });
      for (const name of Object.keys(broken)) await checkRealPath(fs, at(name), undefined);
    },
  };
}

function changeCases({ root, at, create, write }: Fixture): Cases {
  return {
    "sees added and changed files": async () => {
      const fs = await create({ "a.md": "Old" });
      await checkRead(fs, at("a.md"), "Old");
      await checkMissing(fs, at("b.md"));
      await checkList(fs, root, { "a.md": "file" });
      await write({ "a.md": "Newer", "b.md": "B" });
      await checkRead(fs, at("a.md"), "Newer");
      await checkType(fs, at("b.md"), "file");
      await checkList(fs, root, { "a.md": "file", "b.md": "file" });
    },
    "announces a change at or below a path, if it has watch": async () => {
      const fs = await create({ "a.md": "Old", "docs/deep/b.md": "Old" });
      await checkAnnounces(fs, at("a.md"), () => write({ "a.md": "Newer" }));
      await checkAnnounces(fs, at("docs"), () => write({ "docs/deep/b.md": "Newer" }));
    },
    "announces a path that did not exist, if it has watch": async () => {
      const fs = await create({ "a.md": "A" });
      await checkAnnounces(fs, at("new/skills"), () => write({ "new/skills/a.md": "A" }));
    },
  };
}

/** The behaviour that every `FileSystem` must have, as cases for any test runner. */
export function fileSystemConformance(harness: FileSystemHarness): ConformanceCase[] {
  const base = (harness.root ?? "/project").replace(/\/$/, "");
  const at = (path: string): string => `${base}/${path}`;
  const placed = (files: FileTree): FileTree =>
    Object.fromEntries(Object.entries(files).map(([path, content]) => [at(path), content]));
  const fixture: Fixture = {
    root: base || "/",
    at,
    create: async (files) => harness.create(placed(files)),
    async write(files) {
      await harness.write?.(placed(files));
    },
  };
  const cases: Cases = {
    ...lookupCases(fixture),
    ...contentCases(fixture),
    ...(harness.emptyFolders && emptyFolderCases(fixture)),
    ...(harness.links && linkCases(fixture)),
    ...(harness.write && changeCases(fixture)),
  };
  return Object.entries(cases).map(([name, run]) => ({ name, run }));
}
