export function toolList(tools) {
  return tools.map(({ name, onLoan }) => `${name}${onLoan ? " (on loan)" : ""}`);
}
