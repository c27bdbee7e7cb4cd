// Decides whose permission rules apply beside Saddlery's own, and which of them need the user's approval.
import { relative, sep } from "node:path";
import {
  type ClientProfile,
  type ClientRules,
  clientProfiles,
  findProfile,
  profileOf,
} from "@saddlery/clients";
import type { Files } from "../files/files.js";
import { findProject } from "../paths/locations.js";
import { isInside } from "../paths/paths.js";
import { type Grant, type RuleReading, readClientRules, reportClientRules } from "./client-permissions.js";
import type { ApprovalCheck, LoadedSettings, LoadSettingsOptions } from "./load-settings.js";
import { settingsPath } from "./settings.js";

function detailOf({ allow, folders }: Grant): string {
  const rules = allow.map((rule) => (typeof rule === "string" ? rule : "(not a rule)"));
  return [
    ...(rules.length > 0 ? [`lets these run unasked: ${rules.join(", ")}`] : []),
    ...(folders.length > 0 ? [`lets commands use ${folders.join(", ")}`] : []),
  ].join("; and ");
}

/** Reads the rules of the clients that the host or the settings choose. Other clients' rules are only reported. */
export async function clientRulesFor(
  files: Files,
  loaded: LoadedSettings,
  options: LoadSettingsOptions,
  isWithheld: ApprovalCheck,
): Promise<ClientRules[]> {
  const { workspace } = files;
  const { user, project, diagnostics } = loaded;
  const namedIn = (scope: "user" | "project"): ClientProfile[] =>
    (loaded[scope].permissionsFrom ?? []).flatMap((name) => {
      const profile = findProfile(name);
      if (profile) return profile;
      const path = settingsPath(
        scope === "user" ? { workspace, scope } : { workspace, store: options.store },
      );
      const message = `"permissionsFrom" names "${name}", which is no client, so its rules are not applied.`;
      diagnostics.push({ code: "setting-invalid", severity: "error", path, message });
      return [];
    });
  // A project's convention does not take the place of the user's here, since that would lift the user's deny rules.
  const byUser = [
    findProfile(options.convention ?? user.convention) ?? [],
    (options.permissionsFrom ?? []).map(profileOf),
    namedIn("user"),
  ].flat();
  const byProject = [findProfile(options.convention ?? project.convention) ?? [], namedIn("project")].flat();
  const chosen = new Set([...byUser, ...byProject]);

  const { root } = findProject(workspace);
  const readingFor = (profile: ClientProfile): RuleReading => ({
    files,
    systemRoot: options.systemRoot,
    previous: options.previous?.clientRules,
    report: (diagnostic) => diagnostics.push(diagnostic),
    async isGranted(grant) {
      // If only the project chose this client, even the user's own allow rules for it need approval.
      if (!grant.isProjects && byUser.includes(profile)) return true;
      const { path, allow, folders } = grant;
      const name = isInside(root, path) ? relative(root, path).replaceAll(sep, "/") : path;
      const content = { allow, folders: folders.map((folder) => files.realPath(folder)) };
      return !(await isWithheld(name, detailOf(grant), content, { path, client: profile.name }));
    },
  });
  const rules: ClientRules[] = [];
  for (const profile of new Set([...chosen, ...clientProfiles])) {
    if (!profile.permissions) continue;
    if (chosen.has(profile)) rules.push(...(await readClientRules(profile, readingFor(profile))));
    else await reportClientRules(profile, readingFor(profile));
  }
  return rules;
}
