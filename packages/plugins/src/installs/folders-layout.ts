// Installs that have a folder each, and are on unless a file says otherwise.
import { join } from "node:path";
import { isRecord } from "@saddlery/contracts";
import { type Data, failure, listOf, readDataFile, textOf } from "../reading/data-file.js";
import { openFolder } from "../reading/folder.js";
import { childrenOf, type Install, type Search } from "./install.js";

const asFolder = (path: string): string =>
  path.replaceAll("\\", "/").replace(/^\/?/, "/").replace(/\/?$/, "/");

/**
 * Whether a plugin is enabled in `cwd`. Each rule is a folder path: a leading `!` means off, and a trailing `*`
 * includes everything below it. The last matching rule wins.
 */
function isOnIn(cwd: string, switches: unknown): boolean {
  const rules = listOf(isRecord(switches) ? switches.overrides : undefined).map(String);
  const deciding = rules.findLast((rule) => {
    const folder = asFolder(rule.replace(/^!/, "").replace(/\*$/, ""));
    return rule.endsWith("*") ? asFolder(cwd).startsWith(folder) : asFolder(cwd) === folder;
  });
  return !deciding?.startsWith("!");
}

async function installIn(
  { files, client, profile, report }: Search<"folders">,
  home: string,
  name: string,
): Promise<Install> {
  const { originFile, valuesFile, switchesFile } = profile;
  const path = join(home, name);
  const folder = openFolder(files, path, report);
  const origin = originFile ? await folder.readData(originFile) : undefined;
  const valuesPath = valuesFile && folder.find(valuesFile)?.path;
  const { parseEnv } = await import("node:util");
  const switchesPath = switchesFile && join(home, switchesFile);
  const switches = switchesPath ? await readDataFile(files, switchesPath) : undefined;
  const isOn = isOnIn(files.realPath(files.workspace.cwd), switches?.[name]);
  return {
    path: (origin?.type === "link" && textOf(origin.source)) || path,
    id: `${client.name}:${name}`,
    client,
    scope: "user",
    // Secrets never come from a file system that an agent can write.
    values:
      valuesPath && !files.workspace.fs ? (parseEnv(files.readText(valuesPath) ?? "") as Data) : undefined,
    offBecause: isOn ? undefined : `${switchesPath} turns it off`,
  };
}

export async function folderInstalls(search: Search<"folders">): Promise<Install[]> {
  const installs: Install[] = [];
  for (const home of search.folders) {
    for (const name of childrenOf(search.files, home)) {
      try {
        installs.push(await installIn(search, home, name));
      } catch (error) {
        search.report(failure(error, join(home, name)));
      }
    }
  }
  return installs;
}
