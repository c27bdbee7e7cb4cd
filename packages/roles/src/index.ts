export { type LoadRolesOptions, loadProjectVars, loadRoles } from "./load.js";
export { parseRole } from "./parse.js";
export type { Role, RoleSource } from "./role.js";
export { searchSelector } from "./search-selector.js";
export { type SelectOptions, selectForRole } from "./select.js";
export { fileSelectionStore, openSelectionStore, type SelectionStore } from "./selection-store.js";
