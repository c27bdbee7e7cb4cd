// Which addresses may be fetched, and how they are kept free of credentials.
/** An `@` in the path is refused, since it could be the end of a password that contains a slash. */
const REMOTE_URL = /^(?:https?|ssh|git):\/\/(?:\w[^/@]*@)?(?:\w[\w.-]*|\[[\da-f:]+\])(?::\d+)?\/[^@?#]*$/;
const FILE_URL = /^file:\/\/\/[^?#]*$/;
/** As in `git@host:path`. A second colon would name a helper program, as `ext::` does. */
const SCP_ADDRESS = /^(?:\w[\w.-]*@)?\w[\w.-]+:(?![:-]|\/\/)[^@?#]+$/;

export const GIT_PROTOCOLS: readonly string[] = ["https", "http", "ssh", "git", "file"];

/** Whether git can be given this address without reading it as an option, or running a program that it names. */
export function isGitUrl(url: string): boolean {
  if (/[\s\p{Cc}]/u.test(url)) return false;
  return REMOTE_URL.test(url) || FILE_URL.test(url) || SCP_ADDRESS.test(url);
}

/** HTTPS, or HTTP to this machine. */
export function isDownloadUrl(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  return protocol === "https:" || (protocol === "http:" && isLoopback);
}

/** Removes the user and password from each URL in a text. An SSH user is no secret, and is needed. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b([a-z][a-z+]{1,15}):\/\/([^/\s]*)@/gi, (_, scheme: string, user: string) =>
    scheme === "ssh" ? `ssh://${user.split(":")[0]}@` : `${scheme}://`,
  );
}

/**
 * Returns a URL that is safe to show in a message. It drops the query, and in a malformed URL everything before an `@`,
 * since either can contain a token.
 */
export function shownUrl(url: string): string {
  const plain = withoutCredentials(url).replace(/\?.*/s, "");
  return isGitUrl(plain) || isDownloadUrl(plain) ? plain : plain.replace(/^(\w+:\/\/)?.*:.*@/s, "$1");
}
