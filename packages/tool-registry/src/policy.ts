import type { Diagnostic, ToolOrigin } from "@saddlery/contracts";
import { currentWorkspace } from "@saddlery/workspace";
import type { Judge } from "./judge.js";
import type { Decision, Policy, PolicyOptions } from "./policy-types.js";
import { namesTool, originIn, parseRule, type Rule } from "./rule.js";
import { judgeOf, subjectOf } from "./subject.js";

type Verdict = Decision["decision"];
type Rules = Record<Verdict, Rule[]>;

/** The rules about one tool, and their decision if no input can change it. */
interface ToolRules {
  rules: Rules;
  origin?: ToolOrigin;
  fixed?: Decision;
}

const hasPattern = (rule: Rule): rule is Rule & { pattern: string } => rule.pattern !== undefined;

const VERBS: Record<Verdict, string> = { allow: "allows it", ask: "says to ask", deny: "denies it" };

function byRules(decision: Verdict, rules: Rule[]): Decision {
  const texts = [...new Set(rules.map(({ text }) => text))];
  const note = rules[0]?.isBroken ? ", since it is broken and so covers everything that it might" : "";
  return { decision, rule: texts[0], reason: `the rule ${texts.join(" with ")} ${VERBS[decision]}${note}` };
}

function decide({ allow, ask, deny }: Rules, judge: Judge | undefined): Decision {
  let uncertain: Rule | undefined;
  for (const [verdict, rules] of [
    ["deny", deny],
    ["ask", ask],
  ] as const) {
    for (const rule of rules) {
      const outcome = hasPattern(rule) ? judge?.meets(rule) : true;
      if (outcome === true) return byRules(verdict, [rule]);
      if (outcome) uncertain ??= rule;
    }
  }
  const allowing = judge?.allowedBy(allow.filter(hasPattern)) ?? "no rule matches";
  if (uncertain)
    return {
      decision: "ask",
      rule: uncertain.text,
      reason: `the rule ${uncertain.text} may apply, and that cannot be told from the input`,
    };
  if (typeof allowing !== "string") return byRules("allow", allowing);
  const blanket = allow.find((rule) => !hasPattern(rule));
  // What cannot be read could hide what a restricting rule is there for.
  const isSafe = blanket && !(judge?.doubt && ask.length + deny.length > 0);
  return isSafe ? byRules("allow", [blanket]) : { decision: "ask", reason: judge?.doubt ?? allowing };
}

function faultsOf(verdict: Verdict, { text, isBroken, name, pattern }: Rule): Diagnostic[] {
  if (isBroken) {
    const effect =
      verdict === "allow"
        ? "so it is ignored"
        : `so it applies to ${name === "*" ? "every tool" : `all of ${name}`}`;
    return [
      {
        code: "rule-invalid",
        severity: "error",
        message: `The ${verdict} rule ${JSON.stringify(text)} is not Tool or Tool(pattern), ${effect}.`,
      },
    ];
  }
  const problem =
    /:\*./.test(pattern ?? "") && !pattern?.startsWith("domain:")
      ? '":*" has its meaning only at the end'
      : /\*[^ ]*\/\.\.(\/|$)/.test(pattern ?? "") && 'no resolved path has ".." in it';
  return problem
    ? [
        {
          code: "rule-unmatchable",
          severity: "warning",
          message: `The ${verdict} rule ${JSON.stringify(text)} is unlikely to match: ${problem}.`,
        },
      ]
    : [];
}

/** A broken rule is reported in `diagnostics`, and costs no other rule its effect. */
export function createPolicy(options: PolicyOptions = {}): Policy {
  const {
    allow = [],
    ask = [],
    deny = [],
    workspace = currentWorkspace(),
    subjects,
    safeVariables,
  } = options;
  const parsed = (list: readonly string[], restricts: boolean): Rule[] =>
    [list].flat().map((text) => parseRule(text, restricts));
  const all: Rules = { allow: parsed(allow, false), ask: parsed(ask, true), deny: parsed(deny, true) };
  const byTool = new Map<string, ToolRules>();

  function rulesFor(toolName: string, origin: ToolOrigin | undefined): ToolRules {
    const known = byTool.get(toolName);
    if (known && known.origin?.server === origin?.server && known.origin?.tool === origin?.tool) return known;
    const about = (rule: Rule): boolean =>
      (rule.restricts || !rule.isBroken) && namesTool(rule, toolName, origin);
    const rules: Rules = {
      allow: all.allow.filter(about),
      ask: all.ask.filter(about),
      deny: all.deny.filter(about),
    };
    const fixed = Object.values(rules).flat().some(hasPattern)
      ? undefined
      : Object.freeze(decide(rules, undefined));
    const found = { rules, origin, fixed };
    byTool.set(toolName, found);
    return found;
  }

  const policy: Policy = {
    diagnostics: (["deny", "ask", "allow"] as const).flatMap((verdict) =>
      all[verdict].flatMap((rule) => faultsOf(verdict, rule)),
    ),
    derive: (change) => createPolicy({ workspace, subjects, safeVariables, ...change({ allow, ask, deny }) }),
    async check(toolName, input, origin = originIn(toolName)) {
      const { rules, fixed } = rulesFor(toolName, origin);
      if (fixed?.decision === "allow") return fixed;
      const subject = subjectOf(toolName, input, subjects);
      const decision = fixed ?? decide(rules, await judgeOf(subject, toolName, workspace, safeVariables));
      return subject.command === undefined ? decision : { ...decision, command: subject.command };
    },
    async suggest(toolName, input, origin = originIn(toolName)) {
      const subject = subjectOf(toolName, input, subjects);
      const name = origin ? `mcp__${origin.server}__${origin.tool}` : toolName;
      const needsPattern = subject.command !== undefined || subject.paths.length > 0;
      const { exact } = await judgeOf(subject, toolName, workspace, safeVariables);
      if (name.includes("*") || (needsPattern && !exact)) return undefined;
      const rule = needsPattern ? `${name}(${exact})` : name;
      const { decision } = await policy.derive(() => ({ allow: [rule] })).check(toolName, input, origin);
      return decision === "allow" ? rule : undefined;
    },
  };
  return policy;
}
