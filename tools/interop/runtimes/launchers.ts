// Ways to run a program of the installed app. Each gets a new project and home, with no node_modules above them.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { repositoryRoot } from "../../packages.js";
import { PROJECT_FILES } from "./project.js";

/** Runs the program to its end. Throws, with its stderr, if it fails or does not exit by itself. */
export type Launch = (...args: string[]) => { stdout: string; project: string };

const installed = (path: string): string =>
  fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
const newFolder = (app: string): string => mkdtempSync(join(app, "..", "..", "run-"));

function run(
  app: string,
  program: string,
  args: string[],
  env: Record<string, string> = {},
): ReturnType<Launch> {
  const project = newFolder(app);
  for (const [path, text] of Object.entries(PROJECT_FILES)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), text);
  }
  const stdout = execFileSync(program, args, {
    cwd: project,
    env: {
      PATH: process.env.PATH,
      HOME: newFolder(app),
      // Turns off Bun's crash reports. Neither Bun nor workerd updates itself unasked.
      DO_NOT_TRACK: "1",
      MCP_SERVER: join(repositoryRoot, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"),
      NODE: process.execPath,
      ...env,
    },
    encoding: "utf8",
    stdio: "pipe",
    timeout: 25_000,
    killSignal: "SIGKILL",
  });
  return { stdout, project };
}

/** Bundles with no option but the platform, the format and any `banner`, and runs the one file on Node. */
export function esbuildBundle(app: string, entry: string, format: "esm" | "cjs", banner = ""): Launch {
  const outfile = join(newFolder(app), format === "esm" ? "bundle.mjs" : "bundle.cjs");
  buildSync({
    entryPoints: [join(app, entry)],
    outfile,
    bundle: true,
    platform: "node",
    format,
    banner: { js: banner },
  });
  return (...args) => run(app, process.execPath, [outfile, ...args]);
}

/** Runs the installed files as they are. */
export function bun(app: string, entry: string): Launch {
  const system = process.platform === "win32" ? "windows" : process.platform;
  const processor = process.arch === "arm64" ? "aarch64" : process.arch;
  const program = installed(`@oven/bun-${system}-${processor}/bin/bun`);
  return (...args) => run(app, program, ["--no-install", join(app, entry), ...args]);
}

const workerdConfig = (files: string[]): string => `
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (services = [
  (name = "main", worker = (
    modules = [${files.map((file) => `(name = "${file}", ${file.endsWith(".wasm") ? "wasm" : "esModule"} = embed "${file}")`)}],
    bindings = [(name = "JOB", fromEnvironment = "JOB"), (name = "SELF", service = "main")],
    compatibilityDate = "2026-12-01",
  )),
  (name = "internet", network = (allow = [])),
]);
`;

/** Bundles a worker, and runs its `test` handler with the first argument as `JOB`. It has no network. */
export function workerd(app: string, entry: string, conditions: string[] = ["workerd"]): Launch {
  const folder = newFolder(app);
  buildSync({
    entryPoints: [join(app, entry)],
    outfile: join(folder, "worker.js"),
    bundle: true,
    platform: "node",
    format: "esm",
    conditions,
    loader: { ".wasm": "copy" },
  });
  const config = join(folder, "config.capnp");
  writeFileSync(
    config,
    workerdConfig(["worker.js", ...readdirSync(folder).filter((file) => file.endsWith(".wasm"))]),
  );
  return (job = "") =>
    run(app, process.execPath, [installed("workerd/bin/workerd"), "test", config], { JOB: job });
}
