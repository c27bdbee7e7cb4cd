import { MockLanguageModelV3 } from "ai/test";

type Reply = Awaited<ReturnType<MockLanguageModelV3["doGenerate"]>>;

/** A model that gives these replies in turn: a text, or a tool's name and input. */
export function scriptedModel(...script: (string | [string, unknown])[]): MockLanguageModelV3 {
  return new MockLanguageModelV3({
    async doGenerate() {
      const step = script.shift() ?? "";
      const part =
        typeof step === "string"
          ? { type: "text", text: step }
          : {
              type: "tool-call",
              toolCallId: `c${script.length}`,
              toolName: step[0],
              input: JSON.stringify(step[1]),
            };
      return {
        content: [part],
        finishReason: { unified: typeof step === "string" ? "stop" : "tool-calls" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      } as unknown as Reply;
    },
  });
}
