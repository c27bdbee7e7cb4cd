import { type McpServerConfig } from "@saddlery/contracts";
import type { ConfigData, ConfigFormat, FormatContext, ServerSwitch } from "./format.js";
export interface MapFormat extends Pick<ConfigFormat, "name" | "locate"> {
    keys(data: ConfigData): string[];
    decode(entry: ConfigData, context: FormatContext): McpServerConfig;
    encode(config: McpServerConfig, context: FormatContext, keys: string[]): ConfigData;
    staleKeys?: {
        onTransportChange?: string[];
        onAnyChange?: string[];
    };
    switches?(name: string, keys: string[], context: FormatContext): ServerSwitch[];
}
export declare function mapFormat(format: MapFormat): ConfigFormat;
