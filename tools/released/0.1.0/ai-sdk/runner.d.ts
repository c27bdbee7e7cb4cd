import type { SubagentRequest, SubagentRunner, ToolRouter } from "@saddlery/contracts";
import { type LanguageModel } from "ai";
export interface Subagent {
    registry: ToolRouter;
    systemPrompt?(): Promise<string>;
    close?(): void;
}
export interface SubagentRunnerOptions {
    model(name: string | undefined): LanguageModel | Promise<LanguageModel>;
    open(request: SubagentRequest): Subagent | Promise<Subagent>;
}
export declare function subagentRunner({ model, open }: SubagentRunnerOptions): SubagentRunner;
