import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { useView } from "./client.js";
import { Context } from "./context.js";
import { Roles } from "./roles.js";
import { Servers } from "./servers.js";
import { Skills } from "./skills.js";

const TABS: Record<string, () => JSX.Element> = { MCP: Servers, Skills, Roles, Context };

function App(): JSX.Element {
  const [tab, setTab] = useState(
    Object.hasOwn(TABS, location.hash.slice(1)) ? location.hash.slice(1) : "MCP",
  );
  const { view } = useView("overview");
  const Tab = TABS[tab] ?? Servers;
  return (
    <>
      <header>
        <h1>Saddlery</h1>
        <p class="muted">{view?.place}</p>
        <nav>
          {Object.keys(TABS).map((name) => (
            <a
              key={name}
              href={`#${name}`}
              aria-current={name === tab ? "page" : undefined}
              onClick={() => setTab(name)}
            >
              {name}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <Tab />
      </main>
    </>
  );
}

render(<App />, document.body);
