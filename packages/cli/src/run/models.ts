import { SaddleryError, type ToolSearch, type Workspace } from "@saddlery/contracts";
import type { LanguageModel } from "ai";

const KEYS = { anthropic: "ANTHROPIC_API_KEY", openai: "OPENAI_API_KEY" };
const OPENAI_URL = "https://api.openai.com/v1";
const NAME = /^(anthropic|openai)\/(.+)$/;

interface ModelOptions {
  /** The conversation's own model. */
  main: string | undefined;
  /** A custom endpoint. It applies only to the provider of `main`. */
  baseUrl: string | undefined;
  toolSearch: ToolSearch;
  workspace: Workspace;
}

/** Opens the model `name`, or `main` if it is undefined. A name without a provider uses the provider of `main`. */
export async function openModel(
  name: string | undefined,
  { main, baseUrl, toolSearch, workspace: { env } }: ModelOptions,
): Promise<LanguageModel> {
  const mainProvider = NAME.exec(main ?? "")?.[1];
  if (!mainProvider)
    throw new SaddleryError("usage", "Choose a model with --model anthropic/ID or --model openai/ID.");
  const [, provider = mainProvider, id = name ?? ""] = NAME.exec(name ?? main ?? "") ?? [];
  if (Object.hasOwn(KEYS, toolSearch) && toolSearch !== provider)
    throw new SaddleryError(
      "usage",
      `--tool-search ${toolSearch} works only with that provider's models, and not with ${provider}/${id}. Use --tool-search call.`,
    );
  const variable = KEYS[provider as keyof typeof KEYS];
  const apiKey = env[variable];
  if (!apiKey) throw new SaddleryError("key-missing", `Set ${variable} to use ${provider}/${id}.`);
  const own = provider === mainProvider ? baseUrl : undefined;
  // Only the Responses API has a tool search.
  if (toolSearch === "openai")
    return (await import("@ai-sdk/openai"))
      .createOpenAI({ apiKey, baseURL: own ?? OPENAI_URL })
      .responses(id);
  if (provider === "openai")
    return (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
      name: provider,
      apiKey,
      baseURL: own ?? OPENAI_URL,
    })(id);
  const baseURL = own && new URL(own).pathname === "/" ? new URL("/v1", own).href : own;
  return (await import("@ai-sdk/anthropic")).createAnthropic({ apiKey, baseURL })(id);
}
