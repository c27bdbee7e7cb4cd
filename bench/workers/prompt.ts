import { assemblePrompt } from "@saddlery/agents-md";

const start = performance.now();
const { files } = await assemblePrompt({
  workspace: { cwd: process.argv[2] ?? "", home: process.cwd(), env: {} },
});
console.log(JSON.stringify({ files: files.length, assembleMs: performance.now() - start }));
