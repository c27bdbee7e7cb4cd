import { matchesWildcard } from "@saddlery/contracts";
import { allowEach, type Judge } from "./judge.js";
import type { PatternRule } from "./rule.js";

function hostOf(text: string): string | undefined {
  return URL.canParse(text) ? new URL(text).hostname.replace(/\.$/, "") || undefined : undefined;
}

/**
 * Matches a host for another client's allow rule. Only a leading `*` spans dots, so `example.*` does not match
 * `example.evil.com`.
 */
function matchesByLabel(pattern: string, host: string): boolean {
  const [wanted, labels] = [pattern.split("."), host.split(".")];
  const surplus = labels.length - wanted.length;
  if (surplus < 0 || (surplus > 0 && wanted[0] !== "*")) return false;
  return wanted.every((label, index) => matchesWildcard(label, labels[index + surplus] ?? ""));
}

function matches({ pattern, restricts, client }: PatternRule, text: string): boolean {
  if (pattern.startsWith("domain:")) {
    // For deny and ask rules, also accept a URL without a scheme, since many tools add one to `example.test/page`.
    const host = hostOf(text) ?? (restricts ? hostOf(`https://${text.trim()}`) : undefined);
    if (host === undefined) return false;
    const domain = pattern.slice("domain:".length).toLowerCase();
    if (!client) return matchesWildcard(domain, host);
    return (restricts ? matchesWildcard : matchesByLabel)(domain.replace(/\.$/, ""), host);
  }
  // Deny and ask rules ignore case and surrounding spaces, since the tool may ignore them too.
  const fold = (value: string): string => (restricts ? value.trim().toLowerCase().normalize("NFC") : value);
  return matchesWildcard(fold(pattern), fold(text)) || fold(pattern.replace(/[: ]\*$/, "")) === fold(text);
}

/** For `Skill(name)`, `Task(type)`, `WebFetch(domain:host)` and the like. */
export function judgeTexts(texts: string[]): Judge {
  const [only = ""] = texts;
  return {
    exact: texts.length === 1 && !/[*\n]/.test(only) ? only : undefined,
    meets: (rule) => texts.some((text) => matches(rule, text)),
    allowedBy: (rules) => allowEach(texts, rules, matches, String),
  };
}
