// One process of the backend. It takes DATABASE_URL, CRM_URL, MODEL_URL, MODEL, MODEL_KEY and PORT.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import pg from "pg";
import { createBackend } from "./backend.js";

const { DATABASE_URL, CRM_URL = "", MODEL_URL = "", MODEL = "", MODEL_KEY, PORT = "8080" } = process.env;
const db = new pg.Pool({ connectionString: DATABASE_URL });
// Without a listener, losing an idle connection would end the process.
db.on("error", console.error);
const model = createOpenAICompatible({ name: "model", baseURL: MODEL_URL, apiKey: MODEL_KEY })(MODEL);
createBackend(db, model, CRM_URL).listen(Number(PORT), "127.0.0.1");
