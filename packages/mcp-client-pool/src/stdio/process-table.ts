import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

/** The system's live processes at one moment. */
export interface ProcessSnapshot {
  byGroup: Map<number, ProcessRow[]>;
  byParent: Map<number, ProcessRow[]>;
}

/**
 * Caches the list of system processes for one turn of the event loop. Reading it is slow, so servers that stop together
 * share one snapshot.
 */
export interface ProcessTable {
  snapshot(): ProcessSnapshot;
  /** Call after starting a process, which the last snapshot lacks. */
  invalidate(): void;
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

function addRow(index: Map<number, ProcessRow[]>, key: number, row: ProcessRow): void {
  const rows = index.get(key);
  if (rows) rows.push(row);
  else index.set(key, [row]);
}

function takeSnapshot(): ProcessSnapshot {
  const snapshot: ProcessSnapshot = { byGroup: new Map(), byParent: new Map() };
  for (const line of processLines()) {
    const [pid, state, parent, group] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith("Z")) continue;
    const row = { pid: Number(pid), parent: Number(parent), group: Number(group) };
    addRow(snapshot.byGroup, row.group, row);
    addRow(snapshot.byParent, row.parent, row);
  }
  return snapshot;
}

export function createProcessTable(): ProcessTable {
  let latest: ProcessSnapshot | undefined;
  const invalidate = (): void => {
    latest = undefined;
  };
  return {
    invalidate,
    snapshot() {
      if (!latest) {
        latest = takeSnapshot();
        setImmediate(invalidate);
      }
      return latest;
    },
  };
}
