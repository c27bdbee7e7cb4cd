import type { Selector } from "@saddlery/contracts";
export declare function searchSelector({ limit }?: {
    limit?: number;
}): Selector;
