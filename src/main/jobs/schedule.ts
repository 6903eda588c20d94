/** What the schedule needs to know of a process. */
export interface ProcessState {
  state: 'starting' | 'idle' | 'busy' | 'dead'
  since: number
  cached: ReadonlySet<string>
  /** The size of the largest thing in its cache. */
  largestCached: number
  lastJob: string
}

export interface Waiting {
  name: string
  wants: string[]
  since: number
}

/** A job that has run this long is long work, which no other job should wait for. */
const LONG_MS = 300
/** How long a job waits for the process that has its data, rather than load the data into another. */
const PATIENCE_MS = 120
/** About how fast a table loads. A large one is worth waiting for as long as it would take to load again. */
const LOADED_BYTES_PER_MS = 150_000
/** Short jobs share this many processes. */
export const WARM = 2
const MOST = 8

/** The idle process that suits a job best, or null if the job should wait. */
export function chooseProcess<Process extends ProcessState>(
  job: Waiting,
  processes: Process[],
  now: number
): Process | null {
  const hits = (process: ProcessState): number => job.wants.filter((key) => process.cached.has(key)).length
  // The process that ran the same job last has its code optimised and its threads started.
  const merit = (process: ProcessState): number => 2 * hits(process) + Number(process.lastJob === job.name)
  const [best] = processes.filter(({ state }) => state === 'idle').sort((a, b) => merit(b) - merit(a))
  if (!best) return null
  const worthWaitingFor = (other: ProcessState): boolean => {
    const loadMs = other.largestCached / LOADED_BYTES_PER_MS
    const soon = now - other.since < LONG_MS + loadMs && now - job.since < PATIENCE_MS + loadMs
    return other.state === 'busy' && hits(other) > 0 && soon
  }
  return hits(best) === 0 && processes.some(worthWaitingFor) ? null : best
}

/** Long work does not count against the processes for short jobs, so a page of rows never queues behind a fit. */
export function needsAnother(processes: ProcessState[], jobsWaiting: boolean, now: number): boolean {
  const available = processes.filter((process) => !isLong(process, now)).length
  return processes.length < WARM || (processes.length < MOST && available < (jobsWaiting ? WARM : 1))
}

function isLong(process: ProcessState, now: number): boolean {
  return process.state === 'busy' && now - process.since >= LONG_MS
}
