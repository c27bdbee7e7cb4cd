import type { ServerEntry } from "./load.js";
export declare function describeServer({ config, reveal, approved }: ServerEntry): string[];
