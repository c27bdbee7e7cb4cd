import { runJob } from "./job.js";
import { portableJobs } from "./portable-jobs.js";

export default {
  test: (_controller: unknown, env: { JOB: string }): Promise<void> =>
    runJob(portableJobs, env.JOB, { cwd: "/repo", home: "/home", env: {} }),
};
