// One client on this process's stdin and stdout.
import { finished, PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { connect } from "./connection.js";
import type { Connection, OpenSession, ServedSession, ServeOptions } from "./types.js";

/**
 * Connects to stdin and stdout. The end of stdin is delayed while the session opens, so that a handshake from a pipe
 * still gets its answer.
 */
export function connectStdio(source: ServedSession | OpenSession, options: ServeOptions): Connection {
  let opening: ReturnType<OpenSession> | undefined;
  const openAndNote: OpenSession = (caller) => {
    opening = (source as OpenSession)(caller);
    return opening;
  };
  const input = new PassThrough();
  const session = typeof source === "function" ? openAndNote : source;
  const connection = connect(session, new StdioServerTransport(input), options);

  process.stdin.pipe(input, { end: false });
  const stopWatching = finished(process.stdin, { writable: false }, async () => {
    await nextTurn();
    await Promise.allSettled([opening]);
    await nextTurn();
    input.end();
  });
  void connection.closed.then(() => {
    stopWatching();
    process.stdin.unpipe(input);
  });
  return connection;
}
