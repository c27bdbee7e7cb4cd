// Runs a PostgreSQL server of its own for a test, from the programs of Debian's `postgresql` package or on the PATH.
import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";

const DEBIAN_FOLDER = "/usr/lib/postgresql";

function findPrograms(): string {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
  const newestFirst = versions.sort((a, b) => Number(b) - Number(a));
  const folders = [
    ...newestFirst.map((version) => join(DEBIAN_FOLDER, version, "bin")),
    ...(process.env.PATH ?? "").split(delimiter),
  ];
  const folder = folders.find((candidate) => existsSync(join(candidate, "initdb")));
  if (!folder) throw new Error('PostgreSQL is not installed. On Debian, run "apt-get install postgresql".');
  return folder;
}

/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
function serverAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Rejects with the server's log if that ends first. */
function untilReady(log: Readable): Promise<void> {
  return new Promise((resolve, reject) => {
    let text = "";
    log.on("data", (chunk) => {
      text += chunk;
      if (text.includes("ready to accept connections")) resolve();
    });
    log.on("close", () => reject(new Error(`PostgreSQL did not start:\n${text}`)));
  });
}

/** Starts an empty cluster in a temporary folder, on a free loopback port. `stop` ends it and removes the folder. */
export async function startPostgres(): Promise<{ url: string; stop(): Promise<void> }> {
  const programs = findPrograms();
  const account = serverAccount();
  const folder = mkdtempSync(join(tmpdir(), "saddlery-postgres-"));
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    if (account) chownSync(folder, account.uid, account.gid);
    const options = { ...account, cwd: folder, env: { LC_ALL: "C" } };
    const password = randomUUID();
    writeFileSync(join(folder, "password"), password);
    if (account) chownSync(join(folder, "password"), account.uid, account.gid);
    const login = ["--username=saddlery", "--pwfile=password", "--auth=scram-sha-256"];
    const layout = ["--pgdata=data", "--encoding=UTF8", "--no-sync"];
    await promisify(execFile)(join(programs, "initdb"), [...login, ...layout], options);

    const port = await freePort();
    const settings = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off"];
    const args = ["-D", "data", ...settings.flatMap((setting) => ["-c", setting])];
    const server = spawn(join(programs, "postgres"), args, {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const exited = once(server, "exit");
    // SIGINT is PostgreSQL's fast shutdown, which does not wait for clients to leave.
    const shutDown = (): void => void server.kill("SIGINT");
    process.once("exit", shutDown);
    await untilReady(server.stderr);
    return {
      url: `postgres://saddlery:${password}@127.0.0.1:${port}/postgres`,
      async stop() {
        process.off("exit", shutDown);
        shutDown();
        await exited;
        removeFolder();
      },
    };
  } catch (error) {
    removeFolder();
    throw error;
  }
}
