// `serve` is usually among the servers that it reads, and must not start itself.
import type { McpServerConfig } from "@saddlery/contracts";

/**
 * An environment variable set for the servers that we start. If one of them turns out to be `saddlery serve`, behind a
 * script for example, it sees the variable and stops at once.
 */
export const NESTED = "SADDLERY_SERVING";

export function isSelf({ command, args = [], url = "" }: McpServerConfig, port: number): boolean {
  const isOurCommand = (word = ""): boolean =>
    word === process.argv[1] || /(^|[\\/])saddlery(@[^/]*|\.cmd)?$/.test(word);
  const startsUs = args.includes("serve") && [command, ...args].some(isOurCommand);
  return startsUs || new RegExp(`^http://(127\\.0\\.0\\.1|localhost):${port}\\b`).test(url);
}

export function withoutSelf(
  servers: Record<string, McpServerConfig>,
  port: number,
): Record<string, McpServerConfig> {
  const others = Object.entries(servers).filter(([, config]) => !isSelf(config, port));
  return Object.fromEntries(
    others.map(([name, config]) => [
      name,
      config.command ? { ...config, env: { ...config.env, [NESTED]: "yes" } } : config,
    ]),
  );
}
