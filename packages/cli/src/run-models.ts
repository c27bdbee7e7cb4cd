import { SaddleryError, type Workspace } from "@saddlery/contracts";
import type { LanguageModel } from "ai";

const KEYS = { anthropic: "ANTHROPIC_API_KEY", openai: "OPENAI_API_KEY" };
const NAME = /^(anthropic|openai)\/(.+)$/;

/** The model `name`, which without a provider is one of `main`'s. `baseUrl` is for `main`'s provider alone. */
export async function openModel(
  name: string | undefined,
  main: string | undefined,
  baseUrl: string | undefined,
  { env }: Workspace,
): Promise<LanguageModel> {
  const mainProvider = NAME.exec(main ?? "")?.[1];
  if (!mainProvider)
    throw new SaddleryError("usage", "Choose a model with --model anthropic/ID or --model openai/ID.");
  const [, provider = mainProvider, id = name ?? ""] = NAME.exec(name ?? main ?? "") ?? [];
  const variable = KEYS[provider as keyof typeof KEYS];
  const apiKey = env[variable];
  if (!apiKey) throw new SaddleryError("key-missing", `Set ${variable} to use ${provider}/${id}.`);
  const own = provider === mainProvider ? baseUrl : undefined;
  if (provider === "openai")
    return (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
      name: provider,
      apiKey,
      baseURL: own ?? "https://api.openai.com/v1",
    })(id);
  const baseURL = own && new URL(own).pathname === "/" ? new URL("/v1", own).href : own;
  return (await import("@ai-sdk/anthropic")).createAnthropic({ apiKey, baseURL })(id);
}
