// The host for the routes of version 0.1. They handle a single client, and must not start or delete another's servers.
import { SaddleryError } from "@saddlery/contracts";
import type { Host } from "@saddlery/host";

/** Gives the host that the released routes work on. */
export type OpenHost = () => Promise<Host>;

export interface LazyHost {
  open: OpenHost;
  close(): Promise<void>;
}

/** Creates a host on first use. The page itself never calls the 0.1 routes, so their host is often not needed. */
export function lazyHost(create: OpenHost): LazyHost {
  let opening: Promise<Host> | undefined;
  let isClosed = false;

  function forget(error: unknown): never {
    opening = undefined;
    throw error;
  }

  return {
    async open() {
      if (isClosed) throw new SaddleryError("usage", "This page is closed. Create a new one.");
      opening ??= create().catch(forget);
      return opening;
    },
    async close() {
      isClosed = true;
      const host = await opening?.catch(() => undefined);
      await host?.close();
    },
  };
}
