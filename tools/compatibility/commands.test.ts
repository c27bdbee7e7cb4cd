import { Command } from "commander";
import { expect, test } from "vitest";
import { type Commands, commandBreaks, commandsOf, currentCommands } from "./commands.js";

function program(usage: string, flags: string[], change?: (command: Command) => unknown): Commands {
  const root = new Command("app");
  const command = root.command(usage);
  for (const flag of flags) command.option(flag);
  change?.(command);
  return commandsOf(root);
}

const USAGE = "add <name> [rest...]";
const ENV = "-e, --env <pair>";
const released = program(USAGE, [ENV, "--dry"]);

test.each([
  ["app add is gone", program("put", [])],
  ["app add: --dry is gone", program(USAGE, [ENV])],
  ["app add: --env has lost -e", program(USAGE, ["--env <pair>", "--dry"])],
  ["app add: --env took a value, and now takes no value", program(USAGE, ["-e, --env", "--dry"])],
  ["app add: --dry took no value, and now takes an optional value", program(USAGE, [ENV, "--dry [how]"])],
  ["app add: --to is now required", program(USAGE, [ENV, "--dry"], (add) => add.requiredOption("--to <x>"))],
  ["app add: [rest...] is gone", program("add <name>", [ENV, "--dry"])],
  ["app add: [rest...] now takes only one value", program("add <name> [rest]", [ENV, "--dry"])],
  ["app add: <rest...> is now required", program("add <name> <rest...>", [ENV, "--dry"])],
])("fails with: %s", (expected, today) => {
  expect(commandBreaks(released, today)).toEqual([expected]);
});

test.each([
  ["new flags and short forms", program(USAGE, [ENV, "-d, --dry", "--new <x>"])],
  ["an argument that is renamed and optional", program("add [id] [rest...]", [ENV, "--dry"])],
  ["a flag that moved to the parent", program(USAGE, [ENV], (add) => add.parent?.option("--dry"))],
  [
    "a command that lives on as an alias",
    program("put <name> [rest...]", [ENV, "--dry"], (put) => put.alias("add")),
  ],
])("passes %s", (_name, today) => {
  expect(commandBreaks(released, today)).toEqual([]);
});

test("reads the real command line, with its global flags", async () => {
  const commands = await currentCommands();
  expect(commands.saddlery?.flags).toContain("--cwd <dir>");
  expect(commands["saddlery mcp add"]?.flags).toContain("-e, --env <KEY=value>");
});
