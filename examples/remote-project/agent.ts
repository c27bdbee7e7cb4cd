// Answers a question about a project that exists only behind an HTTP file service.
import { toolSet } from "@saddlery/ai-sdk";
import { createHost } from "@saddlery/host";
import { generateText, type LanguageModel, stepCountIs } from "ai";
import { httpFileSystem } from "./http-file-system.js";

export async function answer(model: LanguageModel, question: string, origin: string): Promise<string> {
  const workspace = { cwd: "/repo", home: "/home/agent", env: {}, fs: httpFileSystem(origin) };
  const host = await createHost({ workspace });
  try {
    const session = await host.createSession();
    const turn = await session.beginTurn(question);
    const { text } = await generateText({
      model,
      system: (await session.systemPrompt()) || undefined,
      prompt: turn.text,
      // These are skill, search_skills and read_skill_file. The agent needs no file tool of its own.
      tools: await toolSet(session.registry),
      stopWhen: stepCountIs(10),
    });
    return text;
  } finally {
    await host.close();
  }
}
