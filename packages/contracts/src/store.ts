/** What JSON can hold. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A plugin that keeps one user's or tenant's approvals, secrets, logins, selections and lists of tools. */
export interface Store {
  name: string;
  /** How long a request may take, without the time spent in `change`. Default: 10,000. */
  timeoutMs?: number;
  /** Undefined if the key has no value. */
  get(key: string): Promise<Json | undefined>;
  /**
   * Replaces a value with the result of `change`, or removes it if that is undefined. No other update of that key runs
   * meanwhile, in any process. If `change` rejects, `update` rejects too and the value is unchanged.
   */
  update(key: string, change: (current: Json | undefined) => Promise<Json | undefined>): Promise<void>;
}
