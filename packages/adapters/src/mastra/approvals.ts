// Infers whether the user approved a call. Mastra does not tell a tool, and `resumeData` is no proof, since it can come
// from the model's own input. But Mastra asks whether a call needs approval right before running it, also on resume,
// and runs such a call only after the user approves. So if a call runs right after we answered that it needs approval,
// it has been approved.

export interface Approvals {
  /** Notes whether a call needs approval, and gives that back. */
  note(name: string, input: unknown, isNeeded: boolean): boolean;
  /** Whether a call that is about to run was approved. Each approval counts once. */
  take(name: string, input: unknown): boolean;
}

export function createApprovals(): Approvals {
  const asked = new Set<string>();
  const take = (name: string, input: unknown): boolean => {
    if (asked.size === 0) return false;
    return asked.delete(JSON.stringify([name, input]));
  };
  return {
    take,
    note(name, input, isNeeded) {
      if (isNeeded) asked.add(JSON.stringify([name, input]));
      else take(name, input);
      return isNeeded;
    },
  };
}
