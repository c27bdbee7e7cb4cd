/** Everything that Saddlery knows about its surroundings. No package looks at the process instead. */
export interface Workspace {
  /** Absolute path of the folder that the agent works in. */
  cwd: string;
  /** Absolute path of the user's home folder. */
  home: string;
  env: Record<string, string | undefined>;
  /** As `process.platform`, which is the default. Decides where user files are looked for. */
  platform?: string;
}
