/** A JSON-RPC error that belongs to no one request. */
export function errorResponse(status: number, code: number, message: string): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status });
}

/** Wraps a response so that `onEnd` is called once: when the body is complete, or the client has disconnected. */
export function onResponseEnd(request: Request, response: Response, onEnd: () => void): Response {
  if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
    onEnd();
    return response;
  }
  const reader = response.body.getReader();
  const cancel = (): Promise<void> => reader.cancel().catch(() => {});
  const finish = (): void => {
    request.signal.removeEventListener("abort", cancel);
    onEnd();
  };
  reader.closed.then(finish, finish);
  if (request.signal.aborted) void cancel();
  else request.signal.addEventListener("abort", cancel);
  let isCancelled = false;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read();
      if (isCancelled) return;
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel() {
      isCancelled = true;
      return cancel();
    },
  });
  return new Response(body, response);
}
