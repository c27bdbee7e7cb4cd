import { memoryFileSystem } from "@saddlery/workspace/testing";
import { expect, test, vi } from "vitest";
import { assemblePrompt } from "./index.js";

const on = (tree) => ({ cwd: "/repo", home: "/home", env: {}, fs: memoryFileSystem(tree) });

test("leaving out the project's files leaves out a home folder that counts as the project's", async () => {
  const workspace = on({ "/repo/": "", "/home/.claude/CLAUDE.md": "Canary" });
  const textIn = async (place) => (await assemblePrompt({ workspace: place, project: false })).text;
  expect(await textIn(workspace)).not.toContain("Canary");
  expect(await textIn({ ...workspace, trustHome: true })).toContain("Canary");
});

test("the host is asked about an outside file once, and only by its real path", async () => {
  const workspace = on({
    "/repo/AGENTS.md": "@/docs/link.md",
    "/docs/link.md": { link: "real.md" },
    "/docs/real.md": "Canary",
  });
  const allowOutside = vi.fn(() => true);
  expect((await assemblePrompt({ workspace, allowOutside })).text).toContain("Canary");
  expect(allowOutside.mock.calls).toEqual([["/docs/real.md"]]);
});
