import type { Interim } from '#contract/bridge'
import type { Services } from '#worker/protocol'

/** The two ways in which whoever waits for some work can interrupt it. */
export interface Interrupts {
  /** Throw the work away. */
  cancel: AbortSignal
  /** End it early, and keep what is done. */
  stop: AbortSignal
}

export interface Job extends Interrupts {
  name: string
  input: unknown
  /** The cache keys of what it will read. */
  wants: string[]
  services: Services
  onInterim(interim: Interim): void
}
