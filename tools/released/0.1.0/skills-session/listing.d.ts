import type { CatalogSkill } from "@saddlery/skills-core";
export interface Listing {
    text: string;
    shortened: string[];
    omitted: string[];
}
export interface ListingStyle {
    preamble: string;
    withPaths: boolean;
    remainder(count: number): string;
}
export declare function entryOf(skill: CatalogSkill, options?: {
    withPath?: boolean;
    maxLength?: number;
}): string;
export declare function fitListing(skills: readonly CatalogSkill[], pinned: ReadonlySet<string>, maxTokens: number, style: ListingStyle): Listing;
