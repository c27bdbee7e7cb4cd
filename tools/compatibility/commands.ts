// Reads the command line's definition, and compares it with a released one.
import { mock } from "node:test";
import { Argument, Command, Option } from "commander";

/** What a command takes, in commander's notation. Flags that it inherits are listed with their own command. */
export interface CommandShape {
  /** Such as `<name>` and `[args...]`. */
  arguments: string[];
  /** Such as `-e, --env <KEY=value>`. */
  flags: string[];
  /** The flags that have to be given. */
  requiredFlags: string[];
}

/** By the words that start each, such as `saddlery mcp add`. An alias is a command of its own. */
export type Commands = Record<string, CommandShape>;

/** The commands that `main` defines. It keeps its program private, so that is taken as it starts to parse. */
export async function currentCommands(): Promise<Commands> {
  const { main } = await import("../../packages/cli/src/program.js");
  const parse = mock.method(Command.prototype, "parseAsync", async () => undefined);
  try {
    await main([]);
    const program = parse.mock.calls[0]?.this;
    if (!(program instanceof Command)) throw new Error("The command line no longer calls parseAsync.");
    return commandsOf(program);
  } finally {
    parse.mock.restore();
  }
}

export function commandsOf(command: Command, words: string = command.name()): Commands {
  const commands: Commands = {
    [words]: {
      arguments: command.registeredArguments.map((argument) => {
        const name = argument.name() + (argument.variadic ? "..." : "");
        return argument.required ? `<${name}>` : `[${name}]`;
      }),
      flags: command.options.map(({ flags }) => flags),
      requiredFlags: command.options
        .filter(({ mandatory, defaultValue }) => mandatory && defaultValue === undefined)
        .map((option) => option.long ?? option.flags),
    },
  };
  for (const child of command.commands)
    for (const name of [child.name(), ...child.aliases()])
      Object.assign(commands, commandsOf(child, `${words} ${name}`));
  return commands;
}

/** One line for each change that makes a released command line fail or mean something else. */
export function commandBreaks(released: Commands, today: Commands): string[] {
  return Object.entries(released).flatMap(([words, before]) => {
    const after = today[words];
    if (!after) return `${words} is gone`;
    const available = Object.entries(today)
      .filter(([other]) => `${words} `.startsWith(`${other} `))
      .flatMap(([, { flags }]) => flags.map((flag) => new Option(flag)));
    return [
      ...argumentBreaks(before.arguments, after.arguments),
      ...before.flags.flatMap((flag) => flagBreaks(new Option(flag), available)),
      ...after.requiredFlags
        .filter((flag) => !before.requiredFlags.includes(flag))
        .map((flag) => `${flag} is now required`),
    ].map((change) => `${words}: ${change}`);
  });
}

function argumentBreaks(before: string[], after: string[]): string[] {
  const released = before.map((usage) => new Argument(usage));
  const current = after.map((usage) => new Argument(usage));
  const breaks: string[] = [];
  for (const [index, argument] of released.entries()) {
    if (!current[index]) breaks.push(`${before[index]} is gone`);
    else if (argument.variadic && !current[index].variadic)
      breaks.push(`${before[index]} now takes only one value`);
  }
  for (const [index, argument] of current.entries())
    if (argument.required && !released[index]?.required) breaks.push(`${after[index]} is now required`);
  return breaks;
}

function flagBreaks(before: Option, available: Option[]): string[] {
  const name = before.long ?? before.short;
  const after = available.find(({ long, short }) => long === name || short === name);
  if (!after) return [`${name} is gone`];
  const breaks: string[] = [];
  if (before.short && before.short !== after.short) breaks.push(`${name} has lost ${before.short}`);
  // Even a value that is optional changes a command line: the flag takes the word after it.
  if (valuesOf(before) !== valuesOf(after))
    breaks.push(`${name} took ${valuesOf(before)}, and now takes ${valuesOf(after)}`);
  return breaks;
}

function valuesOf({ required, optional, variadic }: Option): string {
  if (required) return variadic ? "several values" : "a value";
  if (optional) return variadic ? "several optional values" : "an optional value";
  return "no value";
}
