import { abortable } from "@saddlery/contracts";
import type { Connector, ConnectorOptions } from "../connection/connector.js";
import { declaresExtension, TASKS_EXTENSION } from "../connection/extensions.js";
import type { ProtocolClient } from "../connection/protocol-client.js";
import { withDeadline } from "../deadline.js";
import { startStdio } from "./connector.js";

/** The time that a restart is allowed, on top of twice the duration of the first start. */
const ANSWER_MS = 3000;

/**
 * Starts a stdio server, and restarts it if it needs the newer protocol. The handshake tries the older protocol first,
 * and the process then stays with it. The tasks extension works only in the newer one, so a server that declares the
 * extension is started again with the newer handshake.
 */
export async function openStdio(options: ConnectorOptions): Promise<Connector> {
  const { server, signal } = options;
  const since = Date.now();
  /**
   * The process whose exit ends the connection. Other processes are stopped on purpose, so their exits are ignored.
   */
  let watched: Promise<Connector> | undefined;

  function start(protocol: ConnectorOptions["protocol"]): Promise<Connector> {
    const started: Promise<Connector> = startStdio({
      ...options,
      protocol,
      onLost(reason) {
        if (started === watched) options.onLost(reason);
        // Close the connector of an unwatched process, so that a handshake in progress fails.
        else void started.then((lost) => lost.close()).catch(() => {});
      },
    });
    return started;
  }

  let latest = start(options.protocol);
  watched = latest;
  let connector = await latest;

  async function restart(protocol: ProtocolClient["protocol"], limit: AbortSignal): Promise<ProtocolClient> {
    watched = undefined;
    await connector.close();
    signal.throwIfAborted();
    latest = start(protocol);
    connector = await latest;
    const protocolClient = await abortable(connector.handshake(), limit);
    watched = latest;
    return protocolClient;
  }

  return {
    get pid() {
      return connector.pid;
    },
    stderr: () => connector.stderr?.() ?? "",
    close: async () => (await latest).close(),
    async handshake() {
      const protocolClient = await connector.handshake();
      const needsModern =
        protocolClient.protocol === "legacy" &&
        declaresExtension(protocolClient.capabilities, TASKS_EXTENSION);
      if (!needsModern || server.config.protocol) return protocolClient;
      // Limit the wait, since an older server may never answer the newer protocol's first request.
      const patienceMs = 2 * (Date.now() - since) + ANSWER_MS;
      return restart("modern", withDeadline(signal, patienceMs)).catch(() => restart("legacy", signal));
    },
  };
}
