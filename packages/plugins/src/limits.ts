// Limits on what a plugin may declare. The sizes multiply, since each server gets every setting, and a default is
// copied into every reference.

export const MAX_SERVERS = 1000;
export const MAX_SETTINGS = 200;
export const MAX_DEFAULT_LENGTH = 2000;
/** How many characters the values of variables may put into one text, or into one server's config. */
export const MAX_FILLED_LENGTH = 200_000;
