/** The median milliseconds of each action. They take turns, so that the machine's noise falls on all alike. */
export async function timeInTurns<Name extends string>(
  rounds: number,
  actions: Record<Name, () => Promise<unknown> | undefined>,
): Promise<Record<Name, number>> {
  const timed = Object.entries<() => unknown>(actions).map(([name, action]) => ({
    name,
    action,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { action, times } of round % 2 ? timed.toReversed() : timed) {
      const start = performance.now();
      await action();
      times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    timed.map(({ name, times }) => [name, times.sort((a, b) => a - b)[rounds >> 1]]),
  ) as Record<Name, number>;
}
