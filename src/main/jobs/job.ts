import type { Interim } from '#contract/bridge'
import type { Services } from '#worker/protocol'

/** Whoever waits for some work can interrupt it in these two ways. */
export interface Interrupts {
  /** A cancel throws the work away. */
  cancel: AbortSignal
  /** A stop ends the work early, and keeps what is done. */
  stop: AbortSignal
}

export interface Job extends Interrupts {
  name: string
  input: unknown
  /** The job will read what has these cache keys. */
  cacheKeys: string[]
  services: Services
  onInterim(interim: Interim): void
}
