// Installs in `<marketplace>/<plugin>/<version>`.
import { join } from "node:path";
import { compareText, isRecord } from "@saddlery/contracts";
import { childrenOf, dataFolderName, type Install, type Search, switchOf } from "./install.js";

/** Returns a key whose text order is version order: numeric, with a pre-release before its release. */
function sortKey(version: string): string {
  const [release = "", ...rest] = version.replace(/\+.*/s, "").split("-");
  const marked = rest.length > 0 ? `${release} a${rest.join("-")}` : `${release} b`;
  return marked.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
}

function activeVersion(versions: string[]): string | undefined {
  if (versions.includes("local")) return "local";
  return versions.toSorted((a, b) => compareText(sortKey(a), sortKey(b))).at(-1);
}

function installOf(
  { find, client, profile, settings }: Search<"versions">,
  path: string,
  id: string,
): Install {
  const data = find(profile.data)[0]?.path;
  const serversOff = settings
    .map((file) => file.get(profile.switchesKey, id, profile.serversKey))
    .flatMap((servers) => Object.entries(isRecord(servers) ? servers : {}))
    .filter(([, server]) => isRecord(server) && server.enabled === false)
    .map(([name]) => name);
  return {
    path,
    id: `${client.name}:${id}`,
    client,
    entry: { name: id.split("@")[0] },
    dataFolder: data && join(data, dataFolderName(id)),
    serversOff,
    ...switchOf(settings, (file) => {
      const table = file.get(profile.switchesKey, id);
      return isRecord(table) ? table.enabled !== false : undefined;
    }),
  };
}

export function versionedInstalls(search: Search<"versions">): Install[] {
  const { files, folders } = search;
  return folders.flatMap((cache) =>
    childrenOf(files, cache).flatMap((marketplace) =>
      childrenOf(files, join(cache, marketplace)).flatMap((name) => {
        const folder = join(cache, marketplace, name);
        const version = activeVersion(childrenOf(files, folder));
        return version === undefined
          ? []
          : installOf(search, join(folder, version), `${name}@${marketplace}`);
      }),
    ),
  );
}
