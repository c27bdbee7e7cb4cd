import type { Frontmatter, FrontmatterOptions } from "./types.js";
export declare function parseFrontmatter(input: string, options?: FrontmatterOptions): Promise<Frontmatter>;
