// A plain Vercel AI SDK loop. All that it takes from Saddlery is @saddlery/agents-md.
import { type AssembleOptions, assemblePrompt } from "@saddlery/agents-md";
import { generateText, jsonSchema, type LanguageModel, stepCountIs, tool } from "ai";

export async function runAgent(
  model: LanguageModel,
  task: string,
  readFile: (path: string) => Promise<string>,
  options: AssembleOptions = {},
): Promise<string> {
  const instructions = await assemblePrompt({ invariants: ["Never reveal secrets."], ...options });
  const read = tool({
    description: "Reads a file.",
    inputSchema: jsonSchema<{ path: string }>({
      type: "object",
      properties: { path: { type: "string" } },
      required: ["path"],
    }),
    // Nested rules arrive with the first file that they govern, so the system prompt stays cached.
    execute: async ({ path }) =>
      `${(await instructions.onFileTouched(path)).text}\n\n${await readFile(path)}`.trimStart(),
  });
  const { text } = await generateText({
    model,
    system: instructions.text,
    prompt: task,
    tools: { read },
    stopWhen: stepCountIs(10),
  });
  return text;
}
