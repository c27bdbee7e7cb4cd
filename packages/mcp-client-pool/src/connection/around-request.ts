import {
  type AroundRequest,
  abortable,
  errorMessage,
  isRecord,
  type McpRequest,
  SaddleryError,
} from "@saddlery/contracts";
import type { ResolvedServer } from "../config/resolve.js";
import type { Json, ProtocolClient } from "./protocol-client.js";

/** A client whose requests go through the host's `aroundRequest` hook. */
export function wrapRequests(
  protocolClient: ProtocolClient,
  server: ResolvedServer,
  around: AroundRequest,
): ProtocolClient {
  return {
    ...protocolClient,
    async request(method, { _meta: ownMeta, ...params }, options, call) {
      const request: McpRequest = {
        server: server.name,
        method,
        params,
        transport: server.foundTransport ?? server.config.transport,
        protocolVersion: protocolClient.version,
        sessionId: protocolClient.sessionId,
        get id() {
          return call?.requestId();
        },
      };
      let outcome: Promise<Json> | undefined;
      const settle = (result: () => Promise<Json>): Promise<Json> => {
        outcome ??= result();
        // Prevent an unhandled rejection, since the hook may not await this promise.
        outcome.catch(() => {});
        return outcome;
      };
      // The pool's own `_meta` keys override the hook's, since they link progress and questions to their call.
      const send = (meta?: Json): Promise<Json> =>
        settle(async () =>
          protocolClient.request(
            method,
            { ...params, _meta: { ...meta, ...(isRecord(ownMeta) && ownMeta) } },
            options,
            call,
          ),
        );

      let reason = "it did not call send";
      try {
        await abortable(Promise.resolve(around(request, send)), options.signal);
      } catch (error) {
        reason = errorMessage(error);
      }
      // The hook ended without sending. Settle now, so that a later call of `send` gets this error and sends
      // nothing.
      return settle(() =>
        Promise.reject(new SaddleryError("request-not-sent", `aroundRequest stopped the request: ${reason}`)),
      );
    },
  };
}
