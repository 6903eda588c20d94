import type { Interim } from '#contract/bridge'
import type { Services } from '#worker/protocol'

/** The two ways to interrupt running work. */
export interface Interrupts {
  /** Ends the work and discards its results. */
  cancel: AbortSignal
  /** Ends the work early and keeps its results so far. */
  stop: AbortSignal
}

export interface Job extends Interrupts {
  name: string
  input: unknown
  /** The cache keys of the data that the job will read. The scheduler prefers a process that has them. */
  cacheKeys: string[]
  services: Services
  onInterim(interim: Interim): void
}
