import { type Diagnostic, type Provider, type Tool, type ToolRouter } from "@saddlery/contracts";
export declare const LEGAL_NAME: RegExp;
export declare const PROVIDER_LIMITS: Record<Provider, number>;
export interface Converted<Definition> {
    tools: Definition[];
    diagnostics: Diagnostic[];
}
export declare function adaptTools(tools: readonly Tool[], provider: Provider): Converted<Tool>;
export declare function convert<Definition>(source: ToolRouter | readonly Tool[], provider: Provider, define: (tool: Tool) => Definition): Promise<Converted<Definition>>;
