import { errorMessage, type ToolOrigin, type ToolSubject } from "@saddlery/contracts";
import { currentWorkspace, readFiles } from "@saddlery/workspace";
import { changeRules, type FieldRule, parseClientRules } from "./client-rules.js";
import { type Match, strongest } from "./judge.js";
import type { CallJudge } from "./judge-call.js";
import type { Decision, Policy, PolicyOptions } from "./policy-types.js";
import {
  guardsCommands,
  guardsFiles,
  hasPattern,
  namesTool,
  originIn,
  parseRule,
  type Rule,
} from "./rule.js";
import { ruleDiagnostics } from "./rule-diagnostics.js";
import { hintsIn, isEmpty, mayReachFiles, type NameHints, type Subject, subjectOf } from "./subject.js";

type Verdict = Decision["decision"];
type Rules = Record<Verdict, Rule[]>;

/** The rules that can bear on one tool. */
interface ToolRules extends Rules {
  origin?: ToolOrigin;
  /** The rules that name this tool. The others are rules about files and commands that the tool may reach. */
  own: Set<Rule>;
  /** The deny and ask rules about its input's fields. */
  fields: FieldRule[];
  /** Whether a rule in `own` has a pattern, or is an allow rule with another client's limits. */
  hasPatterns: boolean;
  /** Whether a deny or ask rule is about files, and whether one is about commands. */
  guardsFiles: boolean;
  guardsCommands: boolean;
  hints: NameHints;
  /** Caches the decision for calls whose input does not need to be examined. */
  byName?: Decision;
}

const SAFE_VARIABLES = [
  "CI",
  "NODE_ENV",
  "DEBUG",
  "LANG",
  "LC_ALL",
  "TZ",
  "TERM",
  "NO_COLOR",
  "FORCE_COLOR",
  "RUST_LOG",
  "RUST_BACKTRACE",
  "PYTHONUNBUFFERED",
];

const VERBS: Record<Verdict, string> = { allow: "allows it", ask: "says to ask", deny: "denies it" };

function byRules(decision: Verdict, rules: Rule[]): Decision {
  const texts = [...new Set(rules.map(({ text }) => text))];
  const note = rules[0]?.isBroken ? ", since it is broken and so covers everything that it might" : "";
  const file = rules[0]?.client ? ` in ${rules[0].client.path}` : "";
  return {
    decision,
    rule: texts[0],
    reason: `the rule ${texts.join(" with ")}${file} ${VERBS[decision]}${note}`,
  };
}

/** Applies a tool's rules to a call. `judge` is undefined if the call has nothing that their patterns could match. */
function decide(rules: ToolRules, judge: CallJudge | undefined): Decision {
  const matchOf = (rule: Rule): Match => {
    if (!hasPattern(rule)) return true;
    if (!judge) return false;
    return strongest([
      rules.own.has(rule) && judge.meets(rule),
      guardsFiles(rule) && judge.reachesFile(rule),
      !rules.own.has(rule) && guardsCommands(rule) && judge.runsCommand(rule),
    ]);
  };
  // A deny rule that may apply comes before an ask rule, so that consent given under the ask rule does not cover it.
  for (const verdict of ["deny", "ask"] as const) {
    const matches = rules[verdict].map(matchOf);
    const matching = rules[verdict].filter((_, index) => matches[index] === true);
    // Prefer to report a rule with a pattern, which is more informative than one for the whole tool.
    const certain = matching.find(hasPattern) ?? matching[0];
    if (certain) return byRules(verdict, [certain]);
    const rule = rules[verdict][matches.indexOf("perhaps")]?.text;
    if (rule !== undefined)
      return {
        decision: "ask",
        rule,
        reason: `the rule ${rule} may apply, and that cannot be told from the input${judge?.uncertainty ? ` (${judge.uncertainty})` : ""}`,
      };
  }
  const allowing = judge?.allowedBy(rules.allow.filter(hasPattern)) ?? "no rule matches";
  if (typeof allowing !== "string") return byRules("allow", allowing);
  const blanket = rules.allow.find((rule) => !hasPattern(rule));
  if (!blanket) return { decision: "ask", reason: allowing };
  // If the input could not be fully analysed, it might match a deny or ask rule, so ask in spite of the blanket
  // allow rule.
  const isRestricted = [...rules.deny, ...rules.ask].some((rule) => rules.own.has(rule));
  return isRestricted && judge?.uncertainty
    ? { decision: "ask", reason: judge.uncertainty }
    : byRules("allow", [blanket]);
}

/** Like `decide`, but ignores another client's allow rule wherever that client would still ask. */
function decideWithinLimits(rules: ToolRules, judge: CallJudge): Decision {
  const decision = decide(rules, judge);
  if (decision.decision !== "allow" || !rules.allow.some(({ client }) => client)) return decision;
  const objections = rules.allow.map(judge.objectionTo);
  const limited = decide({ ...rules, allow: rules.allow.filter((_, index) => !objections[index]) }, judge);
  if (limited.decision === "allow") return limited;
  const own = objections[rules.allow.findIndex(({ text }) => text === decision.rule)];
  return { decision: "ask", reason: `${decision.reason}, but ${own ?? objections.find(Boolean)}` };
}

/** A rule about a field of the input can only make a decision stricter. */
function withFieldRules(decision: Decision, { fields }: ToolRules, input: unknown): Decision {
  const matching = fields.filter(({ matches }) => matches(input));
  const denying = matching.find(({ verdict }) => verdict === "deny");
  const strictest = denying ?? (decision.decision === "allow" ? matching[0] : undefined);
  return strictest ? byRules(strictest.verdict, [strictest.rule]) : decision;
}

function decideByName(rules: ToolRules): Decision {
  rules.byName ??= decide(rules, undefined);
  return { ...rules.byName };
}

/** Decides on a call whose paths cannot be resolved. It is never allowed, since a rule might forbid it. */
function unjudged(rules: ToolRules, subject: Subject, error: unknown): Decision {
  const reason = `its paths cannot be checked: ${errorMessage(error).replace(/\.$/, "")}`;
  const whole = decideByName(rules);
  if (whole.decision === "deny") return whole;
  const mayApply = (rule: Rule): boolean =>
    rules.own.has(rule) || guardsFiles(rule) || (guardsCommands(rule) && subject.isShell);
  // A deny rule that may apply denies outright. Asking would not help, since the user cannot see where the paths
  // lead either.
  for (const decision of ["deny", "ask"] as const) {
    const rule = rules[decision].find(mayApply);
    if (rule) return { decision, rule: rule.text, reason };
  }
  return { decision: "ask", reason };
}

/** Creates a policy from rules. A malformed rule is reported in `diagnostics`, and the other rules still apply. */
export function createPolicy(options: PolicyOptions = {}): Policy {
  const { allow = [], ask = [], deny = [], workspace = currentWorkspace() } = options;
  const { subjects = {}, safeVariables = SAFE_VARIABLES, clientRules = [] } = options;
  const parsed = (list: readonly string[], restricts: boolean): Rule[] =>
    [list].flat().map((text) => parseRule(text, restricts));
  const written: Rules = { allow: parsed(allow, false), ask: parsed(ask, true), deny: parsed(deny, true) };
  const ofClients = parseClientRules(clientRules);
  const all: Rules = {
    allow: [...written.allow, ...ofClients.allow],
    ask: [...written.ask, ...ofClients.ask],
    deny: [...written.deny, ...ofClients.deny],
  };
  const subjectsByTool = new Map(
    Object.entries(subjects).map(([name, fields]) => [name.toLowerCase(), fields]),
  );
  const byTool = new Map<string, ToolRules>();

  function rulesFor(toolName: string, origin: ToolOrigin | undefined): ToolRules {
    const known = byTool.get(toolName);
    if (known && known.origin?.server === origin?.server && known.origin?.tool === origin?.tool) return known;
    const named = Object.values(all)
      .flat()
      .filter((rule) => (rule.restricts || !rule.isBroken) && namesTool(rule, toolName, origin));
    const own = new Set(named);
    const bears = (rule: Rule): boolean => own.has(rule) || guardsFiles(rule) || guardsCommands(rule);
    const restricting = [...all.deny, ...all.ask];
    const rules: ToolRules = {
      allow: all.allow.filter(bears),
      ask: all.ask.filter(bears),
      deny: all.deny.filter(bears),
      origin,
      own,
      fields: ofClients.fields.filter(({ rule }) => namesTool(rule, toolName, origin)),
      hasPatterns: named.some((rule) => hasPattern(rule) || (!origin && !rule.restricts && rule.client)),
      guardsFiles: restricting.some(guardsFiles),
      guardsCommands: restricting.some(guardsCommands),
      hints: hintsIn(toolName),
    };
    byTool.set(toolName, rules);
    return rules;
  }

  const subjectFor = (
    toolName: string,
    { hints }: ToolRules,
    input: unknown,
    declared: ToolSubject | undefined,
  ): Subject => subjectOf(hints, input, subjectsByTool.get(toolName.toLowerCase()) ?? declared);
  // The shell parser and the glob matcher load only when a rule needs them.
  async function judged<T>(subject: Subject, work: (judge: CallJudge) => T): Promise<T> {
    const { judgeCall } = await import("./judge-call.js");
    return readFiles(workspace, (files) => work(judgeCall(subject, files, safeVariables)));
  }

  const policy: Policy = {
    diagnostics: [
      ...(["deny", "ask", "allow"] as const).flatMap((verdict) =>
        written[verdict].flatMap((rule) => ruleDiagnostics(verdict, rule)),
      ),
      ...ofClients.diagnostics,
    ],
    derive: (change) =>
      createPolicy({
        workspace,
        subjects,
        safeVariables,
        ...changeRules({ allow, ask, deny }, clientRules, change),
      }),
    async check(toolName, input, origin = originIn(toolName), declared = undefined) {
      const rules = rulesFor(toolName, origin);
      const subject = subjectFor(toolName, rules, input, declared);
      const needsJudge =
        rules.hasPatterns ||
        (rules.guardsFiles && mayReachFiles(subject)) ||
        (rules.guardsCommands && subject.isShell);
      const bySubject = needsJudge
        ? await judged(subject, (judge) => decideWithinLimits(rules, judge)).catch((error: unknown) =>
            unjudged(rules, subject, error),
          )
        : decideByName(rules);
      const decision = rules.fields.length > 0 ? withFieldRules(bySubject, rules, input) : bySubject;
      // An extra `command` beside a path must not be shown to the user in place of that path.
      const commands = isEmpty(subject.main) ? subject.all.commands : subject.main.commands;
      return commands.length > 0 ? { ...decision, command: commands.join("\n") } : decision;
    },
    async suggest(toolName, input, origin = originIn(toolName), declared = undefined) {
      const subject = subjectFor(toolName, rulesFor(toolName, origin), input, declared);
      const name = origin ? `mcp__${origin.server}__${origin.tool}` : toolName;
      const { commands, paths } = subject.all;
      const needsPattern =
        commands.length + paths.length > 0 || (subject.isAboutText && subject.main.texts.length > 0);
      const exact = await judged(subject, (judge) => judge.exact).catch(() => undefined);
      if (name.includes("*") || (needsPattern && !exact)) return undefined;
      const rule = needsPattern ? `${name}(${exact})` : name;
      const { decision } = await policy
        .derive(() => ({ allow: [rule] }))
        .check(toolName, input, origin, declared);
      return decision === "allow" ? rule : undefined;
    },
  };
  return policy;
}
