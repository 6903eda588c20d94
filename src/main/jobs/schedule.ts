/** The fields of `JobProcess` that the scheduler uses. */
export interface ProcessState {
  state: 'starting' | 'idle' | 'busy' | 'dead'
  since: number
  cached: ReadonlySet<string>
  /** The size in bytes of the largest entry in the process's cache. */
  largestCached: number
  lastJob: string
}

export interface WaitingJob {
  name: string
  cacheKeys: string[]
  since: number
}

/** A job counts as long after running for this time. Other jobs should not wait for a long job. */
const LONG_JOB_MS = 300
/** How long a job waits for a busy process that has its data cached, before it runs in another process. */
const CACHE_WAIT_MS = 120
/**
 * The approximate speed of loading a table. A job waits longer by the time that reloading its table would
 * take.
 */
const LOADED_BYTES_PER_MS = 150_000
/** The number of processes that are kept ready for short jobs. */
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
  const suitability = (process: ProcessState): number =>
    2 * cacheHits(process) + (process.lastJob === job.name ? 1 : 0)
  const [best] = processes
    .filter(({ state }) => state === 'idle')
    .sort((a, b) => suitability(b) - suitability(a))
  if (!best) return null
  const isWorthWaitingFor = (other: ProcessState): boolean => {
    const loadMs = other.largestCached / LOADED_BYTES_PER_MS
    const mayEndSoon = now - other.since < LONG_JOB_MS + loadMs && now - job.since < CACHE_WAIT_MS + loadMs
    return other.state === 'busy' && cacheHits(other) > 0 && mayEndSoon
  }
  return cacheHits(best) === 0 && processes.some(isWorthWaitingFor) ? null : best
}

/**
 * True if the pool should start another process. A process with a long job does not count as available, so
 * that a quick request never waits for a fit.
 */
export function needsAnother(processes: ProcessState[], jobsWaiting: boolean, now: number): boolean {
  if (processes.length < WARM_PROCESSES) return true
  if (processes.length >= MAX_PROCESSES) return false
  const availableCount = processes.filter((process) => !hasLongJob(process, now)).length
  const wantedCount = jobsWaiting ? WARM_PROCESSES : 1
  return availableCount < wantedCount
}

function hasLongJob(process: ProcessState, now: number): boolean {
  return process.state === 'busy' && now - process.since >= LONG_JOB_MS
}
