import { SaddleryError } from "@saddlery/contracts";
import { parseBoundedJson } from "../connection/bounded-json.js";
import { readBody } from "../http/body.js";
import type { Fetch } from "../http/fetch.js";
import { type HostFetchOptions, withVetting } from "../http/host-fetch.js";
import { describeLimit, type LimitName } from "../limits.js";

export const LOGIN_REQUEST_MS = 20_000;

/** Fetches a login's metadata, registration and tokens, within the limits and where the host allows. */
export interface LoginFetch {
  fetch: Fetch;
  /**
   * Throws if a fetch was blocked or exceeded a limit. The SDK mistakes some failed fetches for missing metadata or a
   * spent token and carries on, so the error would otherwise be lost.
   */
  throwIfRefused(): void;
}

/** Creates the fetch for one login. Once a fetch is blocked or exceeds a limit, every later one fails the same way. */
export function createLoginFetch(options: HostFetchOptions): LoginFetch {
  const { limits } = options.pool;
  const vetted = withVetting((url, init) => fetch(url, init), options);
  let refusal: SaddleryError | undefined;

  const throwIfRefused = (): void => {
    if (refusal) throw refusal;
  };
  const tooLarge = (limit: LimitName): SaddleryError =>
    new SaddleryError("login-failed", `its login sent an answer over ${describeLimit(limits, limit)}`);

  const bounded: Fetch = async (url, init) => {
    // Replace the caller's signal with a timeout. Cancelling a refresh halfway would spend the refresh token and lose
    // the new one.
    const response = await vetted(url, { ...init, signal: AbortSignal.timeout(LOGIN_REQUEST_MS) });
    if (!response.body) return response;
    const text = await readBody(response, limits.maxLoginBytes);
    if (text === undefined) throw tooLarge("maxLoginBytes");
    const parsed = parseBoundedJson(text, limits);
    if (parsed.kind === "too-many-values") throw tooLarge("maxMessageValues");
    if (parsed.kind === "value" && parsed.isTooDeep) throw tooLarge("maxMessageDepth");
    return new Response(text, response);
  };

  return {
    throwIfRefused,
    async fetch(url, init) {
      throwIfRefused();
      try {
        return await bounded(url, init);
      } catch (error) {
        if (error instanceof SaddleryError) refusal = error;
        throw error;
      }
    },
  };
}
