// Holds nothing of ours, to show what the AI SDK itself needs from a bundler.
import { generateText } from "ai";

console.log(generateText.name);
