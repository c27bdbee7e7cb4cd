import { abortable, errorMessage, SaddleryError } from "@saddlery/contracts";
import { serverSecrets } from "@saddlery/contracts/redact";
import type { ConnectorOptions } from "../connection/connector.js";
import type { Fetch } from "./fetch.js";

/**
 * What the fetch wrappers need to call the host's hooks. `signal` aborts the wait for a hook if the request has no
 * signal of its own.
 */
export type HostFetchOptions = Pick<ConnectorOptions, "server" | "pool" | "redactor" | "signal">;

/** Asks the host's `vetUrl` before each request. Every fetch of the pool goes through this. */
export function withVetting(next: Fetch, { server, pool, signal: life }: HostFetchOptions): Fetch {
  const { vetUrl } = pool;
  if (!vetUrl) return next;
  return async (target, init) => {
    const url = new URL(target);
    const signal = init?.signal ?? life;
    // A path or a query may hold a secret, so only the origin is named.
    const refusal = `the host does not allow this address at ${url.origin} (vetUrl)`;
    let verdict: unknown;
    try {
      // The hook gets a copy, so that the address which it judged is the one that is fetched.
      verdict = await abortable(Promise.resolve(vetUrl(new URL(url), { server: server.name })), signal);
    } catch (cause) {
      signal.throwIfAborted();
      throw new SaddleryError("url-refused", `${refusal}: ${errorMessage(cause)}`, { cause });
    }
    if (verdict !== true) throw new SaddleryError("url-refused", refusal);
    // `fetch` must not follow a redirect unseen. The SDKs follow one with a new request, which comes here again.
    return next(url, { ...init, redirect: "manual" });
  };
}

/** Adds what the host's `headers` function gives to each request for the server's own origin. */
export function withHostHeaders(
  next: Fetch,
  { server, pool, redactor, signal: life }: HostFetchOptions,
): Fetch {
  const { headers: headersFor } = pool;
  if (!headersFor) return next;
  const { origin } = new URL(server.config.url ?? "");
  return async (target, init) => {
    const url = new URL(target);
    if (url.origin !== origin) return next(target, init);
    const signal = init?.signal ?? life;
    const headers = new Headers(init?.headers);
    try {
      const given = await abortable(
        Promise.resolve(headersFor({ server: server.name, url, signal })),
        signal,
      );
      for (const [name, value] of Object.entries(given ?? {})) headers.set(name, value);
      for (const secret of serverSecrets({ headers: given })) redactor.addRotating(secret);
    } catch (cause) {
      signal.throwIfAborted();
      // Keep the cause's text out of the message: it may contain secrets that the redactor has not seen.
      throw new SaddleryError(
        "headers-failed",
        "the host's headers function threw, or gave an invalid header",
        {
          cause,
        },
      );
    }
    return next(target, { ...init, headers });
  };
}
