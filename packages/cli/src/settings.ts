import type { Diagnostic } from "@saddlery/contracts";
import { createHost, type HostOptions } from "@saddlery/host";
import { createCatalog } from "@saddlery/skills-core";
import type { Policy } from "@saddlery/tool-registry";
import type { Settings } from "@saddlery/workspace";

/** The settings as a host would apply them, without looking for skills or servers. */
export async function hostSettings(
  options: HostOptions,
): Promise<{ settings: Settings; policy: Policy; diagnostics: Diagnostic[] }> {
  const catalog = await createCatalog({ sources: [] });
  const host = await createHost({ ...options, catalog, clients: [], watch: false });
  await host.close();
  return { settings: host.settings(), policy: host.policy, diagnostics: host.diagnostics() };
}
