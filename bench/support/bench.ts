/** What every suite is given. */
export interface Bench {
  /** The folder of datasets, if the user named one. */
  folder: string | null
  /** A temporary folder, which starts empty and is removed afterwards. */
  scratch: string
  /** The Python that has the peers (the libraries to compare with) installed. Null if Margin is timed alone. */
  python: string | null
  /** Tells whether --only lets a case run. */
  wants(name: string): boolean
}

export type Suite = (bench: Bench) => Promise<void>

/** run.js names the repository's root, because the bundle runs from elsewhere. */
export const root = process.env.MARGIN_ROOT ?? '.'

export function median(values: number[]): number {
  const sorted = values.toSorted((first, second) => first - second)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length)
}

/** Times up to `maxRuns` runs, and returns their median. It starts no more once `budgetSeconds` have gone. */
export async function medianSeconds(action: () => unknown, maxRuns = 5, budgetSeconds = 3): Promise<number> {
  const times: number[] = []
  while (times.length < maxRuns && times.reduce((sum, time) => sum + time, 0) < budgetSeconds) {
    const started = performance.now()
    await action()
    times.push((performance.now() - started) / 1000)
  }
  return median(times)
}
