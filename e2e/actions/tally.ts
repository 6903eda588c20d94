/** How often each thing was done or checked, which shows what a run has covered. */
export class Tally {
  private readonly counts = new Map<string, number>()

  add(name: string, more = 1): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + more)
  }

  sorted(): Record<string, number> {
    return Object.fromEntries([...this.counts].sort(([first], [second]) => first.localeCompare(second)))
  }
}
