import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Diagnostic, ToolResult, Workspace } from "@saddlery/contracts";
import { type MemoryFileSystem, memoryFileSystem } from "@saddlery/workspace/testing";
import { onTestFinished } from "vitest";

/** Paths to contents. A path that ends in a slash is a folder. */
export type Files = Record<string, string | Uint8Array | { link: string }>;

/** Some test files run a second time, with each sandbox in memory. See vitest.config.ts. */
export const isInMemory: boolean = process.env.TEST_DRIVER === "memory";
/** Nothing is at this path on the disk, so whatever reads the disk finds nothing. */
const MEMORY_ROOT = "/saddlery-in-memory";
const inMemory: MemoryFileSystem = memoryFileSystem();
let sandboxes = 0;

export function remove(path: string): void {
  if (path.startsWith(MEMORY_ROOT)) inMemory.remove(path);
  else rmSync(path, { recursive: true, force: true });
}

export function write(root: string, files: Files): void {
  if (root.startsWith(MEMORY_ROOT)) {
    inMemory.write(
      Object.fromEntries(Object.entries(files).map(([name, content]) => [join(root, name), content])),
    );
    return;
  }
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(name.endsWith("/") ? path : dirname(path), { recursive: true });
    if (typeof content === "object" && "link" in content) symlinkSync(content.link, path);
    else if (!name.endsWith("/")) writeFileSync(path, content);
  }
}

/** A temporary folder that is removed after the test. */
export function tree(files: Files = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "saddlery-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  return root;
}

export interface Sandbox {
  root: string;
  workspace: Workspace;
  /** The absolute form of a path below `root`. */
  at(path: string): string;
}

/** A git project in `repo/` beside a home folder in `home/`. */
export function sandbox(files: Files = {}, cwd = "repo", env: Record<string, string> = {}): Sandbox {
  sandboxes++;
  const root = isInMemory ? `${MEMORY_ROOT}/${sandboxes}` : tree();
  write(root, { "repo/.git/": "", "home/": "", [`${cwd}/`]: "", ...files });
  const home = join(root, "home");
  const place = { cwd: join(root, cwd), home, env: { PATH: process.env.PATH, HOME: home, ...env } };
  return {
    root,
    workspace: isInMemory ? { ...place, fs: inMemory, trustHome: true } : place,
    at: (path) => join(root, path),
  };
}

export function skillFile(name: string, body = "Body", header = ""): string {
  return `---\nname: ${name}\ndescription: About ${name}\n${header && `${header}\n`}---\n${body}`;
}

export function codes(diagnostics: readonly Diagnostic[] = []): string[] {
  return diagnostics.map(({ code }) => code);
}

export function textOf(result: ToolResult): string {
  return result.content.map((part) => (part.type === "text" ? part.text : `<${part.type}>`)).join("\n");
}

/** The same text as editors and systems save it. Its only non-ASCII characters may be é, “ and ”. */
export function savedForms(text: string): Record<string, Uint8Array> {
  const utf16 = (): Buffer => Buffer.from(`\uFEFF${text}`, "utf16le");
  return {
    bom: Buffer.from(`\uFEFF${text}`),
    crlf: Buffer.from(text.replaceAll("\n", "\r\n")),
    "utf-16le": utf16(),
    "utf-16be": utf16().swap16(),
    "windows-1252": Buffer.from(text.replaceAll("“", "\x93").replaceAll("”", "\x94"), "latin1"),
  };
}
