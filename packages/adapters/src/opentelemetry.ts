export { type OpenTelemetryHooks, type OpenTelemetryOptions, openTelemetry } from "./opentelemetry-hooks.js";
