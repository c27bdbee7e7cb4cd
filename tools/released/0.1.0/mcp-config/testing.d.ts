import type { ConfigFormat } from "./format.js";
export interface ConformanceCase {
    name: string;
    run(): Promise<void>;
}
export declare function configFormatConformance(format: ConfigFormat): ConformanceCase[];
