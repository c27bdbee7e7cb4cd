import { type ListOptions, type ToolRouter } from "@saddlery/contracts";
import { type ToolSet } from "ai";
export declare function toolSet(registry: ToolRouter, options?: ListOptions): Promise<ToolSet>;
