export const MAX_CONFIG_BYTES: number = 64 * 1024 * 1024;
