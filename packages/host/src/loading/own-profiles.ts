// A host's settings refer to clients by name, as a settings file does. When the caller passes profiles instead of
// names, the profiles are kept separately, in `givenClients`.
import { type Client, type ClientProfile, findProfile } from "@saddlery/clients";
import type { Settings } from "@saddlery/workspace";
import type { ClientChoices, HostOptions } from "../types.js";

/** The host's options as its internal modules receive them: clients by name, with the originals in `givenClients`. */
export type NamedOptions = HostOptions & { givenClients?: ClientChoices };

/** Returns a client's name. For a profile, this is the name that appears in the `origin` of its skills. */
const nameOf = (client: Client): string =>
  typeof client === "string" ? client : (client.shortName ?? client.name);

export function withNames({
  convention,
  permissionsFrom,
  ...rest
}: Omit<HostOptions, keyof ClientChoices> & ClientChoices): NamedOptions {
  return {
    ...rest,
    convention: convention && nameOf(convention),
    permissionsFrom: permissionsFrom?.map(nameOf),
    givenClients: { convention, permissionsFrom },
  };
}

/** The convention in effect: the host's own, or else the one that the settings files name. */
export function conventionOf({ givenClients }: NamedOptions, { convention }: Settings): Client | undefined {
  return givenClients?.convention ?? convention;
}

/** Returns the `skills` section of the current convention's profile, or undefined for the convention `all`. */
export function skillsProfileOf(options: NamedOptions, settings: Settings): ClientProfile["skills"] {
  return findProfile(conventionOf(options, settings))?.skills;
}
