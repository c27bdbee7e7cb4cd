import type { Host, HostOptions } from "./types.js";
export declare function createHost(options: HostOptions): Promise<Host>;
