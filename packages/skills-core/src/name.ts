/** The form in which names are compared: on one line, and with `é` one character however it was typed. */
export function normalName(name: string): string {
  return /^[!-~]*$/.test(name) ? name : name.trim().replace(/\s+/g, " ").normalize("NFC");
}
