import { currentWorkspace } from "@saddlery/workspace";
import { runJob } from "./job.js";
import { processJobs } from "./process-jobs.js";

runJob(processJobs, process.argv[2] ?? "", currentWorkspace()).catch((error) => {
  console.error(error);
  process.exit(1);
});
