import type { McpServerConfig } from "@saddlery/contracts";
import { compact, recordOf } from "./data.js";

/**
 * Returns the config without `sseFallback` and `oauth.callbackHost`. Those describe the behaviour of the client that it
 * was read from. Another client has its own, so dropping them does not count as a loss.
 */
export function withoutHints({ sseFallback: _fallback, oauth, ...rest }: McpServerConfig): McpServerConfig {
  const { callbackHost: _host, ...stated } = recordOf(oauth);
  return { ...rest, ...compact({ oauth: stated }) };
}
