// Takes over what the npm command `skills` lists in a project's skills-lock.json.
import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { clientProfiles } from "@saddlery/clients";
import { errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import { readText } from "@saddlery/workspace";
import type { Content } from "../content.js";
import { folderNameFor, isInstallName, tidyPath } from "../names.js";
import { chooseFrom } from "../planning/choose.js";
import { type Proposal, propose } from "../planning/propose.js";
import { type Run, withRun } from "../run.js";
import { checkSkill, type FoundSkill, findSkills } from "../sources/find-skills.js";
import { rememberFolders } from "../sources/named-source.js";
import { folderSource, parseSource } from "../sources/parse-source.js";
import type { Source } from "../sources/source.js";
import { readIndex } from "../sources/well-known.js";
import { clientNames, leadsTo, linkFinder } from "../state/client-links.js";
import { checkLinks, placeOf } from "../state/layout.js";
import { readLock } from "../state/lock-file.js";
import { readOnDisk } from "../state/on-disk.js";
import type { InstallResult } from "../types.js";
import { type AddSkillsOptions, skillProposal } from "./add-skills.js";

type Row = Record<string, unknown>;

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/**
 * The hash as the npm command `skills` computes it. That sorts paths in the user's locale, so a hash made in
 * another locale can differ.
 */
function theirHash(content: Content): string {
  const hash = createHash("sha256");
  for (const { path, bytes } of [...content].sort((a, b) => a.path.localeCompare(b.path, "en")))
    hash.update(path).update(bytes);
  return hash.digest("hex");
}

function readRows(path: string): [string, Row][] {
  const refuse = (reason: string): SaddleryError =>
    new SaddleryError("lock-invalid", `${path} cannot be taken over: ${reason}.`);
  const text = readText(path);
  if (text === undefined) throw refuse("there is no such file");
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw refuse("it is not valid JSON");
  }
  if (!isRecord(data) || data.version !== 1 || !isRecord(data.skills))
    throw refuse("only its version 1 is known");
  return Object.entries(data.skills).map(([name, row]) => [name, isRecord(row) ? row : {}]);
}

async function sourceOf(run: Run, name: string, row: Row): Promise<Source> {
  const { layout } = run;
  const given = textOf(row.source) ?? "";
  const path = tidyPath(textOf(row.skillPath)?.replace(/(^|\/)SKILL\.md$/, ""));
  if (row.sourceType === "local") return folderSource(resolve(layout.root, given), layout);
  if (row.sourceType === "node_modules") return { type: "npm", package: given, path };
  const address = textOf(row.sourceUrl) ?? (row.sourceType === "github" ? `github:${given}` : given);
  const { source } = parseSource(address, layout, { ref: textOf(row.ref) });
  if (source.type !== "index") return { ...source, path: path ?? source.path };
  const listed = (await readIndex(run, run.keepLogin(source.url))).find((skill) => skill.name === name);
  if (!listed) throw new SaddleryError("source-not-found", "Its site no longer lists it.");
  return listed.source;
}

async function findRow(run: Run, theirName: string, row: Row): Promise<FoundSkill> {
  const name = folderNameFor(theirName);
  const found = await findSkills(run, await run.open(await sourceOf(run, theirName, row)));
  const skill =
    found.find((other) => other.name === name) ??
    (row.skillPath && found.length === 1 ? found[0] : undefined);
  if (!skill) throw new SaddleryError("source-not-found", "Its source no longer has it.");
  // The `skills` command uses lowercase folder names.
  const folder = name.toLowerCase();
  if (!isInstallName(folder)) throw new SaddleryError("lock-invalid", "Its name cannot name a folder.");
  return { ...skill, name: folder };
}

/**
 * The clients for which the `skills` command has linked this skill. For each link, it gives the first client that
 * reads it.
 */
function linkedClients({ layout }: Run, name: string): string[] {
  const linksOf = linkFinder(layout);
  const place = placeOf(layout, { kind: "skill", name });
  const clients = new Map<string, string>();
  for (const { name: client } of clientProfiles) {
    try {
      const [link] = linksOf(name, [client]);
      if (link && !clients.has(link) && leadsTo(link, place)) clients.set(link, client);
    } catch {
      // Skip this client: its skills folder is a link that leaves the project, so we must not manage it.
    }
  }
  return [...clients.values()];
}

/**
 * Imports the skills of the project's `skills-lock.json` into Saddlery's lock, and leaves that file unchanged. The file
 * records no commits, so each source is locked at its current state, with a warning if that differs from what was
 * installed.
 */
export function takeOverSkillsLock(
  options: Omit<AddSkillsOptions, "ref" | "path" | "link" | "scope">,
): Promise<InstallResult> {
  return withRun({ ...options, scope: "project" }, async (run) => {
    const { layout } = run;
    const path = join(layout.root, "skills-lock.json");
    checkLinks(layout, path);
    const lock = readLock(layout.lockPath);
    const clients = clientNames(layout, options.clients ?? []);
    const rows = readRows(path).map(([name, row]) => ({ name, description: "", row }));
    const proposals: Proposal[] = [];
    for (const { name, row } of await chooseFrom(rows, "skill", options)) {
      const skill = await findRow(run, name, row).catch((cause: unknown) => {
        if (!(cause instanceof SaddleryError)) throw cause;
        throw new SaddleryError(cause.code, `Cannot take over "${name}". ${errorMessage(cause)}`, { cause });
      });
      const proposal = await skillProposal(run, lock, skill, [...clients, ...linkedClients(run, skill.name)]);
      await checkSkill(skill.name, skill.source, proposal.content);
      if (theirHash(proposal.content) !== row.computedHash) {
        const message = `The source of "${name}" has changed since skills-lock.json was written. It is locked as it is now.`;
        run.diagnostics.push({ code: "source-changed", severity: "warning", message });
      }
      const disk = await readOnDisk(placeOf(layout, proposal), run.limits);
      // The `skills` command includes a metadata.json in its hash, but does not copy it to the installed folder.
      const uncopied = proposal.content.filter((file) => /(^|\/)metadata\.json$/.test(file.path));
      const isTheirs =
        disk.type === "folder" &&
        [disk.content, [...disk.content, ...uncopied]].some((files) => theirHash(files) === row.computedHash);
      proposals.push({ ...proposal, replaces: isTheirs ? disk.hash : undefined });
    }
    const result = await propose(run, proposals, options);
    await rememberFolders(run, proposals);
    return result;
  });
}
