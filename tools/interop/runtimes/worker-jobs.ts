import type { Jobs } from "./job.js";
import { portableJobs } from "./portable-jobs.js";
import { projectJobs } from "./project-jobs.js";

/** All the jobs of workerd, which has no disk and no child processes. */
export const workerJobs: Jobs = { ...portableJobs, ...projectJobs };
