import type { Diagnostic, ToolOrigin, Workspace } from "@saddlery/contracts";
export interface PolicyRules {
    allow?: readonly string[];
    ask?: readonly string[];
    deny?: readonly string[];
}
export interface ToolSubject {
    command?: string;
    paths?: string[];
}
export interface PolicyOptions extends PolicyRules {
    workspace?: Workspace;
    subjects?: Record<string, ToolSubject>;
    safeVariables?: readonly string[];
}
export interface Decision {
    decision: "allow" | "ask" | "deny";
    rule?: string;
    reason: string;
    command?: string;
}
export interface Policy {
    check(toolName: string, input: unknown, origin?: ToolOrigin): Promise<Decision>;
    suggest(toolName: string, input: unknown, origin?: ToolOrigin): Promise<string | undefined>;
    derive(change: (rules: Required<PolicyRules>) => PolicyRules): Policy;
    readonly diagnostics: readonly Diagnostic[];
}
