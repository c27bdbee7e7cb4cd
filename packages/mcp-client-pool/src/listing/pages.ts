import { isDeeperThan, isRecord } from "@saddlery/contracts";
import type { Json, ProtocolClient } from "../connection/protocol-client.js";
import { hasValidHeaders } from "../http/header-mirroring.js";
import { describeLimit, type LimitName, type Limits } from "../limits.js";
import type { Redactor } from "../redactor.js";
import {
  type ListedTool,
  type Listing,
  type Problem,
  readTool,
  toolBytes,
  withoutExtras,
} from "./listing.js";
import { readPages, shorterTtl } from "./paging.js";
import { fetchSkills, skillsCapability } from "./skill-pages.js";

/** How deeply a tool is nested in a `tools/list` response: inside the message, its result, and the list. */
const LEVELS_ABOVE_TOOL = 3;
/** How much of a name a diagnostic quotes. */
const QUOTED_NAME_BYTES = 128;

export interface ListingOptions {
  limits: Limits;
  redactor: Redactor;
  /** The timeout for each page of tools, in milliseconds. */
  timeout: number;
  /** The timeout for the whole list of skills, in milliseconds. */
  skillsTimeout: number;
  isHttp: boolean;
}

/** Gathers the usable tools of a list, entry by entry, with a problem for all that it leaves out or cuts. */
interface ToolCollector {
  tools(): ListedTool[];
  problems(): Problem[];
  report(code: string, text: string): void;
  /** False once the list is full. */
  add(entry: unknown): boolean;
}

function createCollector({ limits, redactor }: ListingOptions, mirrorsHeaders: boolean): ToolCollector {
  const tools = new Map<string, ListedTool>();
  const problems = new Map<string, Problem>();
  let entries = 0;
  let listBytes = 0;

  const report = (code: string, text: string): void => {
    problems.set(text, { code, text });
  };
  const reportFull = (limit: LimitName): void =>
    report(
      "too-many-tools",
      `its list of tools is over ${describeLimit(limits, limit)}, so the rest was skipped`,
    );

  function labelOf(entry: unknown): string {
    if (!isRecord(entry) || typeof entry.name !== "string") return "its tool without a name";
    const name = redactor.head(entry.name, QUOTED_NAME_BYTES);
    return `its tool ${JSON.stringify(name === entry.name ? name : `${name}…`)}`;
  }

  /** The tool in an entry, if it can be offered. */
  function usableTool(entry: unknown): ListedTool | undefined {
    const skip = (code: string, fault: string): undefined => {
      report(code, `${labelOf(entry)} ${fault}, and was skipped`);
    };
    if (isDeeperThan(entry, limits.maxMessageDepth - LEVELS_ABOVE_TOOL))
      return skip("tool-too-large", `is over ${describeLimit(limits, "maxMessageDepth")}`);
    const whole = readTool(entry);
    if (!whole) return skip("tool-list-irregular", "is malformed");
    const tool = toolBytes(whole) > limits.maxToolBytes ? withoutExtras(whole) : whole;
    if (toolBytes(tool) > limits.maxToolBytes)
      return skip("tool-too-large", `is over ${describeLimit(limits, "maxToolBytes")}`);
    if (mirrorsHeaders && !hasValidHeaders(tool.inputSchema))
      return skip("tool-list-irregular", "has an invalid x-mcp-header");
    if (tools.has(tool.name)) {
      report("tool-list-irregular", "it listed some tools twice, and the first of each counts");
      return undefined;
    }
    if (tool !== whole) {
      const limit = describeLimit(limits, "maxToolBytes");
      report(
        "tool-too-large",
        `${labelOf(entry)} is over ${limit}, and lost its title, output schema and _meta`,
      );
    }
    return tool;
  }

  return {
    report,
    tools: () => [...tools.values()],
    problems: () => [...problems.values()],
    add(entry) {
      entries++;
      if (entries > limits.maxTools) {
        reportFull("maxTools");
        return false;
      }
      const tool = usableTool(entry);
      if (!tool) return true;
      const description = redactor.cut(tool.description, "maxDescriptionBytes");
      listBytes += toolBytes(tool) + Buffer.byteLength(description);
      if (listBytes > limits.maxToolListBytes) {
        reportFull("maxToolListBytes");
        return false;
      }
      if (description !== tool.description) {
        const limit = describeLimit(limits, "maxDescriptionBytes");
        report("description-cut", `the description of ${labelOf(entry)} was cut at ${limit}`);
      }
      tools.set(tool.name, { ...tool, description });
      return true;
    },
  };
}

async function fetchPage(protocolClient: ProtocolClient, params: Json, timeout: number): Promise<Json> {
  try {
    return await protocolClient.request("tools/list", params, { timeout });
  } catch (error) {
    if ((error as { code?: unknown }).code === -32601) return {};
    throw error;
  }
}

/** Resolves with the list's `ttlMs`, if it has one. */
async function readTools(
  protocolClient: ProtocolClient,
  collector: ToolCollector,
  { limits, timeout }: ListingOptions,
): Promise<number | undefined> {
  const { tools, resources, prompts } = protocolClient.capabilities;
  // Skip `tools/list` only if the server declares resources or prompts but no tools. A server that declares none of
  // them is asked anyway, since some forget to declare their tools.
  if (tools === undefined && (resources || prompts)) return undefined;
  return readPages({
    field: "tools",
    limits,
    add: collector.add,
    fetchPage: (params) => fetchPage(protocolClient, params, timeout),
    onIrregular: (text) => collector.report("tool-list-irregular", text),
  });
}

/** A server's tools, as soon as they are listed. */
export interface FetchedListing {
  listing: Listing;
  /** Resolves with the listing including its skills. Set only if the server has the Skills extension. Never rejects. */
  withSkills?: Promise<Listing>;
}

/** Asks a server for all of its tools and skills. A slow list of skills does not hold up the tools. */
export async function fetchListing(
  protocolClient: ProtocolClient,
  options: ListingOptions,
): Promise<FetchedListing> {
  const { protocol, capabilities } = protocolClient;
  const { limits, redactor, isHttp } = options;
  const collector = createCollector(options, isHttp && protocol === "modern");
  const capability = skillsCapability(protocolClient);
  const fetchingSkills = capability && fetchSkills(protocolClient, options);
  const ttlMs = await readTools(protocolClient, collector, options);

  const instructions =
    protocolClient.instructions && redactor.cut(protocolClient.instructions, "maxInstructionsBytes");
  if (instructions !== protocolClient.instructions) {
    const limit = describeLimit(limits, "maxInstructionsBytes");
    collector.report("instructions-cut", `its instructions were cut at ${limit}`);
  }
  const listing: Listing = {
    protocol,
    tools: collector.tools(),
    hasResources: Boolean(capabilities.resources),
    hasPrompts: Boolean(capabilities.prompts),
    instructions,
    problems: collector.problems(),
    ttlMs,
  };
  if (!fetchingSkills) return { listing };
  const withSkills = fetchingSkills.then((fetched) => ({
    ...listing,
    ...fetched,
    problems: [...listing.problems, ...fetched.problems],
    ttlMs: shorterTtl(ttlMs, fetched.ttlMs),
  }));
  const skills = { entries: [], directoryRead: capability?.directoryRead === true };
  return { listing: { ...listing, skills, awaitsSkills: true }, withSkills };
}
