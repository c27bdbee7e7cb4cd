import { memoryFileSystem } from "@saddlery/workspace/testing";
import { expect, test } from "vitest";
import { codes } from "#testing";
import { loadServers } from "./index.js";

const on = (tree) => ({ cwd: "/repo", home: "/home", env: {}, fs: memoryFileSystem(tree) });

test("the servers of a home folder in a file system are found under the project's scope alone", async () => {
  const workspace = on({ "/home/.claude.json": '{"mcpServers":{"db":{"command":"db"}}}' });
  expect((await loadServers({ workspace, scope: "user" })).servers).toEqual([]);
  expect((await loadServers({ workspace, scope: "project" })).servers).toMatchObject([{ name: "db" }]);
});

test("a config in such a home folder has the size limit of a project's", async () => {
  const workspace = on({ "/home/.codex/config.toml": "# A comment.\n".repeat(90_000) });
  expect(codes((await loadServers({ workspace, clients: ["codex"] })).diagnostics)).toEqual([
    "file-too-large",
  ]);
});
