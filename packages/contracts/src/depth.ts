/** Whether objects and lists nest more than `levels` deep in a value, counting the value itself. */
export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels <= 0) return true;
  return Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}
