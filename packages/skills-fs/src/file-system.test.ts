import { createCatalog } from "@saddlery/skills-core";
import { memoryFileSystem } from "@saddlery/workspace/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { codes, skillFile } from "#testing";
import { conventionSources, skillDirectory } from "./index.js";

const on = (fs) => ({ cwd: "/repo", home: "/home", env: {}, fs });

function hangingOn(folder, tree) {
  const memory = memoryFileSystem(tree);
  const list = (path) => (path === folder ? new Promise(() => {}) : memory.list(path));
  return { ...memory, list, timeoutMs: 100 };
}

async function open(...sources) {
  const catalog = await createCatalog({ sources });
  onTestFinished(catalog.close);
  return catalog;
}

test("a folder in a file system counts as the project's, unless the host trusts what lies outside it", () => {
  const workspace = on(memoryFileSystem());
  expect(skillDirectory("/opt", { workspace }).scope).toBe("project");
  expect(skillDirectory("/opt", { workspace: { ...workspace, trustHome: true } }).scope).toBe("host");
});

test("a folder that can no longer be listed keeps its skills", async () => {
  const fs = memoryFileSystem({ "/opt/tea/SKILL.md": skillFile("tea") });
  const catalog = await open(skillDirectory("/opt", { workspace: on(fs) }));
  vi.spyOn(fs, "list").mockRejectedValue(new Error("offline"));
  await catalog.refresh();
  expect(catalog.skillNames()).toEqual(["tea"]);
  expect(codes(catalog.diagnostics)).toEqual(["source-failed"]);
});

test("a skill's files are not listed in part when a folder gives no answer", async () => {
  const fs = hangingOn("/opt/tea/data", { "/opt/tea/SKILL.md": skillFile("tea"), "/opt/tea/data/a": "" });
  const catalog = await open(skillDirectory("/opt", { workspace: on(fs) }));
  await expect(catalog.get("tea").files()).rejects.toMatchObject({ code: "read-timeout" });
});

test("a sub-folder that gives no answer is reported", async () => {
  const fs = hangingOn("/repo/app", { "/repo/app/.agents/skills/tea/SKILL.md": skillFile("tea") });
  const catalog = await open(...(await conventionSources("all", on(fs))));
  expect(catalog.diagnostics).toMatchObject([{ code: "read-timeout", path: "/repo/app" }]);
});
