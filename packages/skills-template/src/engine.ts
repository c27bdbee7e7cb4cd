export interface Request {
  template: string;
  values: Record<string, unknown>;
  resources: Record<string, string>;
  maxOutputBytes: number;
  timeoutMs: number;
}

export interface Answer {
  text?: string;
  error?: string;
  trapped?: boolean;
}

/** Renders one template at a time. After any rejection it must be stopped. */
export interface Engine {
  render(request: Request, signal?: AbortSignal): Promise<string>;
  isAlive(): boolean;
  stop(): void;
}

export const outOfTime = (timeoutMs: number): string => `it ran past the limit of ${timeoutMs} ms`;
export const outOfMemory = (maxBytes: number): string =>
  `it needs more than the limit of ${maxBytes} bytes of memory`;
