import { matchesWildcard } from "@saddlery/contracts";
import { allowEach, type Judge } from "./judge.js";
import { readShell } from "./shell.js";

/** `git log:*` and `git log *` both match `git log` and `git log -1`, and not `git logs`. */
function matches(pattern: string, command: string): boolean {
  const stem = /^(.*?)\s*[: ]\*$/s.exec(pattern)?.[1];
  return stem === undefined
    ? matchesWildcard(pattern, command)
    : matchesWildcard(stem, command) || matchesWildcard(`${stem} *`, command);
}

function couldMatch(pattern: string, opening: string): boolean {
  const [head = ""] = pattern.replace(/:\*$/, " *").split("*");
  return head.startsWith(opening) || (pattern.includes("*") && opening.startsWith(head));
}

export function judgeCommand(command: string, safeVariables: readonly string[]): Judge {
  const { invocations, doubt } = readShell(command, safeVariables);
  const whole = command.trim();
  return {
    doubt,
    exact: doubt || invocations.length !== 1 || /[*\n]/.test(whole) ? undefined : whole,
    meets({ pattern }) {
      if (
        matches(pattern, whole) ||
        invocations.some(({ readings }) => readings.some((reading) => matches(pattern, reading)))
      )
        return true;
      return (
        invocations.some(({ openings }) => openings.some((opening) => couldMatch(pattern, opening))) &&
        "perhaps"
      );
    },
    allowedBy(rules) {
      // Whoever wrote out this very line, without a wildcard, has seen all that it does.
      const verbatim = rules.find(({ pattern }) => pattern === whole && !pattern.includes("*"));
      if (verbatim) return [verbatim];
      return (
        doubt ??
        allowEach(
          invocations,
          rules,
          ({ pattern }, { forms }) => forms.some((form) => matches(pattern, form)),
          ({ forms }) => forms[1] ?? "",
        )
      );
    },
  };
}
