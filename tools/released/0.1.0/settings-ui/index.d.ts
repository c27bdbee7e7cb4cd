export { createSettingsPage, type SettingsPage, type SettingsPageOptions } from "./app.js";
export { type FetchHandler, type LocalServer, serveLocally } from "./local.js";
