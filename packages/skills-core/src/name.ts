/** Normalizes a name for comparison: collapses white space, and applies Unicode NFC so that `é` has one form. */
export function normalName(name: string): string {
  return /^[!-~]*$/.test(name) ? name : name.trim().replace(/\s+/g, " ").normalize("NFC");
}
