import { memoryFileSystem } from "@saddlery/workspace/testing";
import { expect, test } from "vitest";
import { createPolicy } from "./index.js";

const on = (fs) => ({ cwd: "/repo", home: "/home", env: {}, fs });

test("a search is not allowed into a folder that cannot be listed", async () => {
  const memory = memoryFileSystem({ "/repo/src/keys/a.pem": "" });
  const list = (path) =>
    path === "/repo/src/keys" ? Promise.reject(new Error("offline")) : memory.list(path);
  const policy = createPolicy({ allow: ["Grep"], deny: ["Read(*.pem)"], workspace: on({ ...memory, list }) });
  expect(await policy.check("Grep", { pattern: "a", path: "src" })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("offline"),
  });
});

test("a path that cannot be resolved is asked about, though its tool is allowed", async () => {
  const workspace = on(memoryFileSystem({ "/repo/notes": { link: "/etc/new" } }));
  const policy = createPolicy({ allow: ["Edit"], ask: ["Edit(//etc/**)"], workspace });
  expect((await policy.check("Edit", { file_path: "plain" })).decision).toBe("allow");
  expect((await policy.check("Edit", { file_path: "notes" })).decision).toBe("ask");
});
