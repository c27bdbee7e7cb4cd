export interface Diagnostic {
    code: string;
    severity: "info" | "warning" | "error";
    message: string;
    path?: string;
    line?: number;
}
