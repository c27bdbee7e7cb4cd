import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

interface Row {
  pid: number;
  parent: number;
  group: number;
}

/** Lines of `pid state parent group`. */
function processLines(): string[] {
  if (process.platform !== "linux")
    return (
      spawnSync("ps", ["-A", "-o", "pid=,stat=,ppid=,pgid="], { encoding: "utf8" }).stdout?.split("\n") ?? []
    );
  return readdirSync("/proc")
    .filter((name) => /^\d/.test(name))
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/stat`, "latin1").replace(/\(.*\)/s, "");
      } catch {
        return [];
      }
    });
}

function liveProcesses(): Row[] {
  return processLines().flatMap((line) => {
    const [pid, state, parent, group] = line.trim().split(/\s+/, 4);
    return !state || state.startsWith("Z")
      ? []
      : { pid: Number(pid), parent: Number(parent), group: Number(group) };
  });
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** A child that leads its own process group, with every group that its descendants have started. */
export interface ProcessTree {
  /** Looks again for descendants, which can only be found while their parents live. True if any process is left. */
  survey(): boolean;
  signal(signal: "SIGTERM" | "SIGKILL"): void;
}

export function processTree(leader: number, isLeaderAlive: () => boolean): ProcessTree {
  if (process.platform === "win32") {
    return {
      survey: isLeaderAlive,
      signal: () =>
        void (
          isLeaderAlive() &&
          spawnSync("taskkill", ["/pid", String(leader), "/T", "/F"], { windowsHide: true })
        ),
    };
  }
  let groups = new Set([leader]);
  return {
    survey() {
      // An id is forgotten once its group is empty, since the system may then give it to a stranger.
      groups = new Set([...groups].filter((group) => signalGroup(group, 0)));
      if (groups.size === 0) return false;
      const rows = liveProcesses();
      // A set's iteration takes in what is added on the way.
      const members = new Set(rows.filter(({ group }) => groups.has(group)));
      for (const member of members) {
        groups.add(member.group);
        for (const row of rows) if (row.parent === member.pid) members.add(row);
      }
      return members.size > 0;
    },
    signal(signal) {
      for (const group of groups) signalGroup(group, signal);
    },
  };
}
