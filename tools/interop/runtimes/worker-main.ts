import { memoryFileSystem } from "@saddlery/workspace/testing";
import { runJob } from "./job.js";
import { PROJECT_FILES } from "./project.js";
import { workerJobs } from "./worker-jobs.js";

export default {
  test(_controller: unknown, env: { JOB: string }): Promise<void> {
    const files = Object.entries(PROJECT_FILES).map(([path, text]) => [`/repo/${path}`, text]);
    const fs = memoryFileSystem(Object.fromEntries(files));
    return runJob(workerJobs, env.JOB, { cwd: "/repo", home: "/home", env: {}, fs });
  },
};
