import { type Diagnostic } from "@saddlery/contracts";
import type { Role } from "./role.js";
export declare function parseRole(text: string, { path }: {
    path: string;
}): Promise<{
    role?: Role;
    diagnostics: Diagnostic[];
}>;
