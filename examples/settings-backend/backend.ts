// The backend of a settings screen, as a fetch handler. Its only dependency is @saddlery/mcp-config.
// Whoever can reach it can make the agent run programs, so mount it behind your own authentication.
import {
  addServer,
  type ConfigTarget,
  loadServers,
  removeServer,
  setServerEnabled,
} from "@saddlery/mcp-config";

export function settingsBackend(target: ConfigTarget): (request: Request) => Promise<Response> {
  const routes: Record<string, (name: string, body: string) => Promise<unknown>> = {
    GET: () => loadServers({ workspace: target.workspace }),
    PUT: (name, body) => addServer(target, name, JSON.parse(body), { replace: true }),
    PATCH: (name, body) => setServerEnabled(target, name, JSON.parse(body).enabled),
    DELETE: (name) => removeServer(target, name),
  };
  return async (request) => {
    const route = routes[request.method];
    if (!route) return new Response(null, { status: 405 });
    try {
      return Response.json(await route(new URL(request.url).pathname.slice(1), await request.text()));
    } catch (error) {
      return Response.json({ error: (error as Error).message }, { status: 400 });
    }
  };
}
