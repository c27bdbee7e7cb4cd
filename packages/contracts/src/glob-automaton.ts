// A glob as a finite automaton. The regular expression that picomatch makes of a whole glob backtracks, and
// a few dozen wildcards can keep it busy for hours. So picomatch reads only the sets, such as `[a-z]`.
import picomatch from "picomatch";

type CharacterTest = (character: string) => boolean;

interface State {
  /** Transitions that consume one character. */
  moves: { accepts: CharacterTest; to: State }[];
  /** Epsilon transitions: the states that can be reached without consuming a character. */
  skips: State[];
  /** The last step at which this state was entered, so that no step enters it twice. */
  enteredAt: number;
}

export interface Automaton {
  start: State;
  end: State;
  steps: number;
}

/** An escape, a set, a range such as `{1..3}`, a run of stars, or any one character. */
const TOKEN =
  /\\.|\[[!^]?(?:\[:[a-z]{1,8}:\]|\\.|[^\\/])(?:\[:[a-z]{1,8}:\]|\\.|[^\]\\/]){0,256}\]|\{\w\.\.\w\}|\*+|./gsu;

const newState = (): State => ({ moves: [], skips: [], enteredAt: 0 });
const inName: CharacterTest = (character) => character !== "/";
const anything: CharacterTest = () => true;

function move(from: State, accepts: CharacterTest, to: State = newState()): State {
  from.moves.push({ accepts, to });
  return to;
}

function skip(from: State, to: State = newState()): State {
  from.skips.push(to);
  return to;
}

function repeat(from: State, accepts: CharacterTest): State {
  const loop = skip(from);
  move(loop, accepts, loop);
  return skip(loop);
}

function literal(from: State, text: string): State {
  return [...text].reduce((state, wanted) => move(state, (character) => character === wanted), from);
}

/** A set also matches its own text, since `[id]` is a usual name for a folder. */
function characterSet(from: State, token: string, narrow: boolean): State {
  const isNegated = token.startsWith("[!");
  const set = picomatch.makeRe(isNegated ? `[^${token.slice(2)}` : token, { dot: true });
  const end = newState();
  if (!(isNegated && narrow)) move(from, (character) => inName(character) && set.test(character), end);
  if (!narrow || set.test(token)) skip(literal(from, token), end);
  return end;
}

/** Finds the indexes of the braces and commas that form alternations such as `{a,b}`. All others are literal. */
function choiceMarks(tokens: string[]): Set<number> {
  const marks = new Set<number>();
  const open: number[][] = [];
  tokens.forEach((token, index) => {
    if (token === "{") open.push([index]);
    if (token === ",") open.at(-1)?.push(index);
    if (token !== "}") return;
    const group = open.pop() ?? [];
    if (group.length > 1) for (const place of [...group, index]) marks.add(place);
  });
  return marks;
}

export function automatonOf(glob: string, { narrow = false }: { narrow?: boolean }): Automaton {
  const tokens = glob.match(TOKEN) ?? [];
  const marks = choiceMarks(tokens);
  const endsName = (index: number): boolean =>
    index < 0 || index >= tokens.length || tokens[index] === "/" || marks.has(index);
  const isGlobstar = (index: number): boolean =>
    tokens[index] === "**" &&
    endsName(index - 1) &&
    endsName(index + 1) &&
    tokens[index - 1] !== "}" &&
    tokens[index + 1] !== "{";

  const start = newState();
  const choices: { from: State; to: State }[] = [];
  let state = start;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] ?? "";
    const choice = choices.at(-1);
    if (marks.has(index) && token === "{") {
      choices.push({ from: state, to: newState() });
      state = skip(state);
    } else if (marks.has(index) && choice) {
      skip(state, choice.to);
      if (token === "}") choices.pop();
      state = token === "}" ? choice.to : skip(choice.from);
    } else if (isGlobstar(index) && tokens[index + 1] === "/") {
      // Any number of folders, which may be none.
      const end = literal(repeat(state, anything), "/");
      state = narrow && choice ? end : skip(state, end);
      index++;
    } else if (token === "/" && index === tokens.length - 2 && isGlobstar(index + 1)) {
      // `a/**` matches `a` itself too.
      const end = repeat(literal(state, "/"), anything);
      state = narrow && tokens[index - 1]?.startsWith("*") ? end : skip(state, end);
      index++;
    } else if (token.startsWith("*")) state = repeat(state, isGlobstar(index) ? anything : inName);
    else if (token === "?") state = move(state, inName);
    else if (/^[[{]./.test(token)) state = characterSet(state, token, narrow);
    else state = literal(state, token.replace(/^\\(?=.)/s, ""));
  }
  return { start, end: state, steps: 0 };
}

/** Follows every possible reading of the path at once, so that no character is looked at twice. */
export function runAutomaton(automaton: Automaton, path: string): boolean {
  const enter = (waiting: State[]): State[] => {
    automaton.steps++;
    const entered: State[] = [];
    for (let state = waiting.pop(); state; state = waiting.pop()) {
      if (state.enteredAt === automaton.steps) continue;
      state.enteredAt = automaton.steps;
      entered.push(state);
      for (const next of state.skips) waiting.push(next);
    }
    return entered;
  };
  let states = enter([automaton.start]);
  for (const character of path) {
    const reached: State[] = [];
    for (const { moves } of states)
      for (const { accepts, to } of moves) if (accepts(character)) reached.push(to);
    if (reached.length === 0) return false;
    states = enter(reached);
  }
  return states.includes(automaton.end);
}
