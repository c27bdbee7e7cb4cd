import type { Workspace } from "@saddlery/contracts";

/** Pieces of work that assert their own results, by names that start with their package's. */
export type Jobs = Record<string, (workspace: Workspace) => Promise<void>>;

/** Runs one job, and prints that it is done. */
export async function runJob(jobs: Jobs, name: string, workspace: Workspace): Promise<void> {
  const job = jobs[name];
  if (!job) throw new Error(`There is no job "${name}".`);
  await job(workspace);
  console.log(`Done: ${name}`);
}
