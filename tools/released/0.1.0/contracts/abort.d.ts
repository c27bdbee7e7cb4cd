export declare function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T>;
