/** The scheduler needs to know this much about a process. See `JobProcess`. */
export interface ProcessState {
  state: 'starting' | 'idle' | 'busy' | 'dead'
  since: number
  cached: ReadonlySet<string>
  /** This is the size in bytes of the largest thing in its cache. */
  largestCached: number
  lastJob: string
}

export interface WaitingJob {
  name: string
  cacheKeys: string[]
  since: number
}

/** A job that has run this long is long work, which no other job should wait for. */
const LONG_MS = 300
/** A job waits this long for the process that has its data, before it loads the data into another. */
const PATIENCE_MS = 120
/** A table loads at about this rate. A large one is worth waiting for as long as it would take to load again. */
const LOADED_BYTES_PER_MS = 150_000
/** Short jobs share this many processes. */
export const WARM_PROCESSES = 2
const MAX_PROCESSES = 8

/** Chooses the idle process that suits a job best. Returns null if the job should wait. */
export function chooseProcess<Process extends ProcessState>(
  job: WaitingJob,
  processes: Process[],
  now: number
): Process | null {
  const cacheHits = (process: ProcessState): number =>
    job.cacheKeys.filter((key) => process.cached.has(key)).length
  // Cached data counts most. A tie goes to the process that last ran the same job, since its code is optimised and
  // its threads are started.
  const merit = (process: ProcessState): number =>
    2 * cacheHits(process) + (process.lastJob === job.name ? 1 : 0)
  const [best] = processes.filter(({ state }) => state === 'idle').sort((a, b) => merit(b) - merit(a))
  if (!best) return null
  const isWorthWaitingFor = (other: ProcessState): boolean => {
    const loadMs = other.largestCached / LOADED_BYTES_PER_MS
    const mayEndSoon = now - other.since < LONG_MS + loadMs && now - job.since < PATIENCE_MS + loadMs
    return other.state === 'busy' && cacheHits(other) > 0 && mayEndSoon
  }
  return cacheHits(best) === 0 && processes.some(isWorthWaitingFor) ? null : best
}

/**
 * True if the pool should start another process. Processes with long work do not count as available,
 * so a page of rows never queues behind a fit.
 */
export function needsAnother(processes: ProcessState[], jobsWaiting: boolean, now: number): boolean {
  if (processes.length < WARM_PROCESSES) return true
  if (processes.length >= MAX_PROCESSES) return false
  const availableCount = processes.filter((process) => !hasLongWork(process, now)).length
  const wantedCount = jobsWaiting ? WARM_PROCESSES : 1
  return availableCount < wantedCount
}

function hasLongWork(process: ProcessState, now: number): boolean {
  return process.state === 'busy' && now - process.since >= LONG_MS
}
