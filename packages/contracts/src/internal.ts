// Helpers that Saddlery's own packages share. They are not meant for other programs.

export { capDelay, MAX_DELAY_MS } from "./delay.js";
export { escapeInvisible } from "./invisible.js";
export { createListeners, type Listeners } from "./listeners.js";
export { createKeyedQueue, createQueue, type KeyedQueue, type Queue } from "./queue.js";
