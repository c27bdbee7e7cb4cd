// Apart from the other jobs, since the AI SDK itself does not load in a plain ESM bundle.
import { toolSet } from "@saddlery/ai-sdk";
import { type ToolResult, textResult } from "@saddlery/contracts";
import { createRegistry } from "@saddlery/tool-registry";

const call = async (): Promise<ToolResult> => textResult("noon");
const tools = [{ name: "clock", description: "Tells the time.", inputSchema: { type: "object" }, call }];

void toolSet(createRegistry({ tools })).then(async ({ clock }) => {
  console.log(JSON.stringify(await clock?.execute?.({}, { toolCallId: "1", messages: [] })));
});
