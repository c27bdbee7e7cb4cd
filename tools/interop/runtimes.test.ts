// Every package's built output does its main job on each runtime. docs/runtimes.md has the outcome as a table.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { listPackages } from "../packages.js";
import { install } from "./runtimes/install.js";
import { bun, esbuildBundle, type Launch, workerd } from "./runtimes/launchers.js";
import { processJobs } from "./runtimes/process-jobs.js";
import { workerJobs } from "./runtimes/worker-jobs.js";

const scratch = mkdtempSync(join(tmpdir(), "saddlery-interop-"));
const app = install(scratch);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const COMMAND = "node_modules/@saddlery/cli/dist/bin.js";

test("every package has a job, or tests of its own below", () => {
  const covered = new Set(Object.keys(processJobs).map((job) => job.split(":")[0]));
  const missing = listPackages().filter(({ name }) => !covered.has(name));
  expect(missing.map(({ name }) => name)).toEqual(["ai-sdk", "cli"]);
});

describe.each([
  ["an esbuild ESM bundle", (entry: string) => esbuildBundle(app, entry, "esm")],
  ["an esbuild CJS bundle", (entry: string) => esbuildBundle(app, entry, "cjs")],
  ["Bun", (entry: string) => bun(app, entry)],
])("%s", (_, prepare) => {
  let runJob: Launch;
  let runCommand: Launch;
  beforeAll(() => {
    runJob = prepare("process-main.ts");
    runCommand = prepare(COMMAND);
  });

  test.each(Object.keys(processJobs))("%s", (job) => {
    expect(runJob(job).stdout).toBe(`Done: ${job}\n`);
  });

  test("cli: lists skills, and edits a config", () => {
    expect(JSON.stringify(JSON.parse(runCommand("skills", "list", "--json").stdout))).toContain(
      '"name":"tea"',
    );
    const { project } = runCommand("mcp", "add", "git", "--", "uvx", "mcp-server-git");
    const { mcpServers } = JSON.parse(readFileSync(join(project, ".mcp.json"), "utf8"));
    expect(mcpServers.git).toMatchObject({ command: "uvx", args: ["mcp-server-git"] });
  });
});

describe("workerd", () => {
  let runJob: Launch;
  beforeAll(() => {
    runJob = workerd(app, "worker-main.ts");
  });

  test.each(Object.keys(workerJobs))("%s", (job) => {
    expect(runJob(job).stdout).toBe(`Done: ${job}\n`);
  });

  test("skills-fs: serves many requests at once from one file system", () => {
    expect(workerd(app, "busy-worker-main.ts")().stdout).toBe(`${Array(12).fill("tea").join()}\n`);
  });

  test("skills-template: says why it does not render when bundled without the condition", () => {
    expect(JSON.parse(workerd(app, "template-main.ts", [])().stdout)).toMatchObject({
      text: "{{ 1 + 1 }}",
      diagnostics: [{ code: "template-failed", message: expect.stringContaining('"workerd" condition') }],
    });
  });
});

describe("ai-sdk", () => {
  const REQUIRE =
    'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

  // When this fails, the banner can go, from here and from docs/runtimes.md.
  test("the AI SDK alone does not load in an ESM bundle without a banner", () => {
    expect(esbuildBundle(app, "ai-alone-main.ts", "esm")).toThrow(/Dynamic require of "path"/);
  });

  test.each([
    ["an esbuild ESM bundle with a banner", () => esbuildBundle(app, "ai-sdk-main.ts", "esm", REQUIRE)],
    ["an esbuild CJS bundle", () => esbuildBundle(app, "ai-sdk-main.ts", "cjs")],
    ["Bun", () => bun(app, "ai-sdk-main.ts")],
  ])("calls a registry's tool from %s", (_, prepare) => {
    expect(JSON.parse(prepare()().stdout)).toEqual({ content: [{ type: "text", text: "noon" }] });
  });
});
