export { parseFrontmatter } from "./parse.js";
export type { Frontmatter, FrontmatterOptions, Header, HeaderValue } from "./types.js";
export { asBoolean, asList, asText } from "./values.js";
