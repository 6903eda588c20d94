import { setImmediate } from 'node:timers/promises'
import { cancelled } from '#core/errors'
import type { Progress, Work } from '#core/work'

const REPORT_EVERY_MS = 80
const LISTEN_EVERY_MS = 15

/** The `Work` of one job. It throttles progress reports, and receives main's interrupts at checkpoints. */
export class JobWork implements Work {
  stopping = false
  private cancelling = false
  private unsent: Progress | null = null
  private lastReport = -Infinity
  private lastListen = performance.now()

  constructor(private readonly send: (progress: Progress) => void) {}

  interrupt(how: 'cancel' | 'stop'): void {
    if (how === 'stop') this.stopping = true
    else this.cancelling = true
  }

  readonly report = (progress: Progress): void => {
    this.unsent = progress
    this.flush()
  }

  readonly checkpoint = async (): Promise<void> => {
    if (performance.now() - this.lastListen >= LISTEN_EVERY_MS) {
      this.flush()
      // Main's messages are handled only when the event loop gets a turn.
      await setImmediate()
      this.lastListen = performance.now()
    }
    if (this.cancelling) throw cancelled()
  }

  private flush(): void {
    if (!this.unsent || performance.now() - this.lastReport < REPORT_EVERY_MS) return
    this.send(this.unsent)
    this.unsent = null
    this.lastReport = performance.now()
  }
}
