/** Bash runs or evaluates the values of these. */
const EVALUATED =
  /^(BASH\w*|PS\d|PROMPT_COMMAND|SHELLOPTS|ZDOTDIR|S?RANDOM|SECONDS|OPTIND|HISTCMD|LINENO|MAILCHECK|POSIXLY_CORRECT)$/;

/** These decide which file a program's name stands for, or what code a program loads. */
const STEERING =
  /^(path|IFS|HOME|SHELL|ENV|VISUAL|BROWSER|(LD|DYLD|GIT|PERL5?|RUBY|npm_config)_?\w*|\w*(PATH|PAGER|EDITOR|ASKPASS|_OPTIONS|_OPTS|STARTUP|_proxy|_PROXY))$/;

/** Whether setting a variable, given as `NAME` or `NAME=value`, can make the shell itself run a command. */
export function isEvaluated(assignment: string): boolean {
  const [name = ""] = assignment.split(/\+?=/, 1);
  return !/^[A-Za-z_]\w*$/.test(name) || EVALUATED.test(name);
}

/** Whether exporting or unsetting a variable can change what a later command runs. */
export function isSteering(assignment: string): boolean {
  return isEvaluated(assignment) || STEERING.test(assignment.split(/\+?=/, 1)[0] ?? "");
}

/** Whether a variable is local to a script. By convention, no program reads a lower-case name from the environment. */
export function isLocalName(name: string): boolean {
  return /^[a-z][a-z\d_]*$/.test(name) && !isSteering(name);
}
