export const MAX_CONFIG_BYTES: number = 64 * 1024 * 1024;
/**
 * The size limit for a project's TOML file. The TOML parser keeps every token, and needs about a hundred times the time
 * and memory of JSON's.
 */
export const MAX_TOML_BYTES: number = 1024 * 1024;
/** A file may hold one value for this many bytes of its size limit. Tiny values cost far more than their bytes. */
export const BYTES_PER_VALUE = 8;
/** The limit on nesting, low enough that no recursive walk of a file's data can overflow the stack. */
export const MAX_DEPTH = 200;
/** The most changes that one edit may make to a text. Each change scans the text again. */
export const MAX_CHANGES = 1000;
/** The most servers in one file of a project. */
export const MAX_SERVERS = 1000;
/**
 * The most characters of secrets that a project's entries may share. A secret counts again for each entry that reuses
 * it.
 */
export const MAX_SHARED_SECRETS: number = 1024 * 1024;
/**
 * The longest unparsable file that is searched for a server's name. A longer one is assumed to mention every server.
 */
export const MAX_SEARCHED_CHARACTERS: number = 4 * 1024 * 1024;
