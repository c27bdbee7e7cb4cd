import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** The loopback listener that receives the browser's redirect after a login. */
export interface Callback {
  port: number;
  /** The query of the first request that carries our `state`. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

export const callbackUrl = (port: number, host = "127.0.0.1"): string => `http://${host}:${port}/callback`;

/** Listens on loopback. Port 0 is any free one. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.split("?")[1]);
      const isOurs = query.get("state") === state;
      response.writeHead(isOurs ? 200 : 400, {
        "content-type": "text/plain; charset=utf-8",
        connection: "close",
      });
      response.end(
        isOurs ? "You can close this tab and go back." : "This is not the login that was started.",
        () => isOurs && resolve(query),
      );
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
