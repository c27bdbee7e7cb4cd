// Installs listed in an index file. Old versions stay in the cache, so only the index says which one is current.
import { isAbsolute, join } from "node:path";
import type { Place } from "@saddlery/clients";
import { isRecord } from "@saddlery/contracts";
import { findProject } from "@saddlery/workspace";
import { findMarketplace, type MarketplaceEntry } from "../marketplace.js";
import { type Data, failure, listOf, readDataFile, textOf } from "../reading/data-file.js";
import { dataFolderName, type Install, type Search, switchOf } from "./install.js";

const NEWEST_VERSION = 2;

async function readAt({ files, find, report }: Search<"index">, place: Place): Promise<Data> {
  const path = find(place)[0]?.path;
  if (path === undefined) return {};
  try {
    const data = (await readDataFile(files, path)) ?? {};
    if (typeof data.version === "number" && data.version > NEWEST_VERSION)
      throw new Error(
        `This file has version ${data.version}, and only ${NEWEST_VERSION} is known, so its plugins are not loaded.`,
      );
    return data;
  } catch (error) {
    report(failure(error, path));
    return {};
  }
}

/** A marketplace's entries, and whether it is a folder of the user's, whose plugins the client reads in place. */
interface Listing {
  entries: MarketplaceEntry[];
  isInPlace: boolean;
}

async function listingOf({ files, report }: Search<"index">, known: unknown): Promise<Listing> {
  const { installLocation, source } = isRecord(known) ? known : ({} as Data);
  if (typeof installLocation !== "string") return { entries: [], isInPlace: false };
  const { marketplace, diagnostics } = await findMarketplace(files, installLocation);
  for (const diagnostic of diagnostics) report(diagnostic);
  return {
    entries: marketplace?.entries ?? [],
    isInPlace: isRecord(source) && source.source === "directory",
  };
}

export async function indexedInstalls(search: Search<"index">): Promise<Install[]> {
  const { files, find, client, profile, settings, report } = search;
  const { plugins } = await readAt(search, profile.index);
  if (!isRecord(plugins)) return [];
  const known = await readAt(search, profile.marketplaces);
  const { folders } = findProject(files.workspace);
  const isOfThisProject = ({ projectPath }: Data): boolean =>
    typeof projectPath === "string" && folders.includes(files.realPath(projectPath));
  const listings = new Map<string, Listing>();
  const installs: Install[] = [];
  for (const [id, written] of Object.entries(plugins)) {
    const rows = listOf(written).filter(isRecord);
    const row = rows.find(isOfThisProject) ?? rows.find(({ projectPath }) => projectPath === undefined);
    if (!row) continue;
    const cached = textOf(row.installPath);
    if (!cached || !isAbsolute(cached)) {
      const message = `"${id}" has no absolute "installPath", so it is not loaded.`;
      report({ code: "plugin-invalid", severity: "error", path: find(profile.index)[0]?.path, message });
      continue;
    }
    const [name, marketplace = ""] = id.split("@");
    const listing = listings.get(marketplace) ?? (await listingOf(search, known[marketplace]));
    listings.set(marketplace, listing);
    const { entry = { name }, source } = listing.entries.find((item) => item.name === name) ?? {};
    const values = settings
      .filter(({ scope }) => scope !== "project")
      .map((file) => file.get(profile.optionsKey, id, "options"))
      .find(isRecord);
    const data = find(profile.data)[0]?.path;
    installs.push({
      path: listing.isInPlace && source?.type === "folder" ? source.path : cached,
      id: `${client.name}:${id}`,
      client,
      entry,
      values,
      dataFolder: data && join(data, dataFolderName(id)),
      ...switchOf(settings, (file) => {
        const value = file.get(profile.switchesKey, id);
        return value === undefined ? undefined : value === true || Array.isArray(value);
      }),
    });
  }
  return installs;
}
