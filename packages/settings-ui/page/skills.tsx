import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Failure } from "../src/api.js";
import { request, useView } from "./client.js";
import { Empty, ModeSwitch, Problem } from "./parts.js";

const PAGE_SIZE = 50;

function Preview({ name }: { name: string }): JSX.Element {
  const [body, setBody] = useState("");
  const load = (): unknown =>
    request<{ body: string }>(`skills/body?name=${encodeURIComponent(name)}`).then(
      (skill) => setBody(skill.body),
      ({ error }: Failure) => setBody(error),
    );
  return (
    <details onToggle={load}>
      <summary>Preview</summary>
      <pre class="text">{body}</pre>
    </details>
  );
}

export function Skills(): JSX.Element {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [folder, setFolder] = useState("");
  const { view, error, act } = useView("skills", `q=${encodeURIComponent(query)}&limit=${limit}`);
  const remover = (name?: string): JSX.Element | undefined =>
    name ? (
      <button
        type="button"
        onClick={() => confirm(`Delete the folder of ${name}?`) && act("skills/remove", { name })}
      >
        Delete
      </button>
    ) : undefined;
  async function add(event: Event): Promise<void> {
    event.preventDefault();
    if (await act("skills/import", { folder })) setFolder("");
  }
  return (
    <>
      <ModeSwitch dimension="skills" label="Skills for a role" />
      <form class="bar" onSubmit={add}>
        <input
          aria-label="Folder to import"
          placeholder="Path of a folder with a SKILL.md"
          required
          value={folder}
          onInput={(event) => setFolder(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Import
        </button>
      </form>
      <p class="muted">Import only what you trust: a skill may bring scripts.</p>
      <Problem text={error} />
      {view?.refused.map(({ name, reason, stored }) => (
        <article class="card" key={name + reason} aria-label={name}>
          <div class="bar">
            <h2>
              {name} <span class="badge failed">malformed</span>
            </h2>
            {remover(stored)}
          </div>
          <p>{reason}</p>
        </article>
      ))}
      <input
        type="search"
        aria-label="Search skills"
        placeholder={`Search ${view?.total ?? ""} skills`}
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {view?.skills.length === 0 && (
        <Empty title={query ? "No skill matches" : "No skills yet"}>
          {query ? "Try other words." : "Import a folder, or run: saddlery skills new NAME"}
        </Empty>
      )}
      {view?.skills.map(({ name, description, scope, path, shadows, stored }) => (
        <article class="card" key={name} aria-label={name}>
          <div class="bar">
            <h2>
              {name} <span class="badge">{scope}</span>
            </h2>
            {remover(stored)}
          </div>
          <p>{description}</p>
          <pre class="muted">{[path, ...shadows.map((loser) => `shadows ${loser}`)].join("\n")}</pre>
          <Preview name={name} />
        </article>
      ))}
      {view?.skills.length === limit && (
        <button type="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more
        </button>
      )}
    </>
  );
}
