// What one conversation looks for and where: a preset's profile, as its user's settings have changed it.
import { isAbsolute } from "node:path";
import type { InstructionsProfile } from "@saddlery/clients";
import { expandPath, type Files } from "@saddlery/workspace";
import type { Choices } from "./choices.js";
import { type Entry, entriesOf, namesIn, othersOf, type Preset } from "./presets.js";
import { describe, ignored, type Report } from "./stated.js";

const MAX_ADDED_FOLDERS = 10;

/** What holds for all folders of a conversation. */
export interface Plan extends Lists {
  preset: Preset;
  choices: Choices;
  root: string;
  hasGit: boolean;
  /** The real path of the working folder. */
  cwd: string;
  /** The folders that are read at the start, outermost first. */
  folders: string[];
  /** Those of `folders` that are in a worktree's main checkout. */
  mainFolders: string[];
  /** The folders of rules that a setting has turned off, each with that setting. */
  closedFolders: [folder: string, by: string][];
  /** For each name in an `unless`, a file of that name that was there at the start. */
  rivals: Map<string, string>;
}

interface Lists {
  project: Entry[];
  nested: Entry[];
  /** Other clients' entries, which come after all of the preset's own. */
  supplements: Entry[];
}

/** The entries for the names that `fileNames` settings give. */
const namedEntries = ({ fileNames }: Choices): Entry[] =>
  fileNames.flatMap(({ value, isProjects }) =>
    value.map((name) => ({ files: [name], staysInProject: isProjects })),
  );

/** The entries for the folders that a setting adds to a client's own, read like the first of those. */
function addedRules(own: InstructionsProfile, choices: Choices, known: Entry[], report: Report): Entry[] {
  const model = entriesOf(own.project).find((entry) => "rules" in entry);
  if (!model || !own.settings?.ruleFolders) return [];
  const names = new Set(known.flatMap(namesIn));
  for (const place of own.global?.flatMap(namesIn) ?? [])
    if (place.in === "home") names.add(`~/${place.path}`);
  const added = [...choices.ruleFolders].filter(([rules, { value }]) => value && !names.has(rules));
  const excess = added[MAX_ADDED_FOLDERS];
  if (excess)
    report(
      ignored(excess[1], `adds more than the limit of ${MAX_ADDED_FOLDERS} folders. The rest is left out.`),
    );
  return added.slice(0, MAX_ADDED_FOLDERS).flatMap(([rules, stated]) => {
    if (!isAbsolute(rules) && !/^~|\.\.|[*?\0]/.test(rules))
      return [{ ...model, rules, isShared: true, staysInProject: true }];
    report(
      ignored(stated, `names ${rules}, which is not read: only a plain folder of the project can be added.`),
    );
    return [];
  });
}

/** A client's own list, with the names that its settings add and replace. */
function withChoices(entries: Entry[], choices: Choices): Entry[] {
  if (entries.length === 0) return entries;
  const replaced = choices.fileNames.flatMap(({ value, replaces = [] }) =>
    value.length > 0 ? replaces : [],
  );
  const [first, ...rest] = entries.filter(
    (entry) => !namesIn(entry).every((name) => replaced.includes(name)),
  );
  const fallbacks = choices.fallbackNames.flatMap(({ value, isProjects }) =>
    first && "files" in first
      ? [{ ...first, files: value, unlessBeside: first.files, staysInProject: isProjects }]
      : [],
  );
  return [...namedEntries(choices), ...(first ? [first] : []), ...fallbacks, ...rest];
}

/** Other clients' entries are read in every folder, and their rules' headers in every dialect. */
function supplementsOf(preset: Preset, own: Entry[], choices: Choices, report: Report): Entry[] {
  const others = othersOf(preset).map(({ instructions }) => instructions);
  const adopted = others.flatMap(({ project, imports }) =>
    entriesOf(project)
      .filter(({ inAll }) => inAll)
      .map(
        (entry): Entry =>
          ({ ...entry, in: undefined, fields: undefined, ...(!imports && { imports: false }) }) as Entry,
      ),
  );
  const unlessBeside = own[0] && namesIn(own[0]);
  return [
    ...choices.fallbackNames.map(({ value, isProjects }) => ({
      files: value,
      unlessBeside,
      staysInProject: isProjects,
    })),
    ...namedEntries(choices),
    ...adopted,
    ...others.flatMap((other) => addedRules(other, choices, [...own, ...adopted], report)),
  ];
}

export function listsOf(preset: Preset, choices: Choices, report: Report): Lists {
  const { instructions } = preset;
  const project = entriesOf(instructions.project);
  const nested = instructions.nested ? entriesOf(instructions.nested) : project;
  if (instructions.includesOthers)
    return { project, nested, supplements: supplementsOf(preset, project, choices, report) };
  return {
    project: [...withChoices(project, choices), ...addedRules(instructions, choices, project, report)],
    nested: withChoices(nested, choices),
    supplements: [],
  };
}

export function closedFoldersOf(
  { workspace }: Files,
  { ruleFolders }: Choices,
  root: string,
): Plan["closedFolders"] {
  return [...ruleFolders]
    .filter(([, stated]) => !stated.value)
    .map(([folder, stated]) => [expandPath(folder, workspace, root), describe(stated)]);
}
