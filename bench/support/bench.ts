/** What every suite is given. */
export interface Bench {
  /** Where the datasets are, if the user named a folder. */
  folder: string | null
  /** An empty folder that is removed afterwards. */
  scratch: string
  /** The Python that has the peers, or null to time Margin alone. */
  python: string | null
  /** Whether --only lets this case run. */
  wants(name: string): boolean
}

export type Suite = (bench: Bench) => Promise<void>

/** Set by run.js, because the bundle runs from elsewhere. */
export const root = process.env.MARGIN_ROOT ?? '.'

export function median(values: number[]): number {
  const sorted = values.toSorted((first, second) => first - second)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length)
}

/** The median seconds of up to `most` runs. It starts no more once `budget` seconds have gone. */
export async function timed(action: () => unknown, most = 5, budget = 3): Promise<number> {
  const times: number[] = []
  while (times.length < most && times.reduce((sum, time) => sum + time, 0) < budget) {
    const started = performance.now()
    await action()
    times.push((performance.now() - started) / 1000)
  }
  return median(times)
}
