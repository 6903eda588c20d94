import { traceOf } from '#contract/failure'
import { UNDO_MILLISECONDS } from '#contract/library'
import { ProcessPool } from './pool'
import { log } from '../log'
import type { Library } from '#library/library'

const TIDY_EVERY_MS = 60_000
const TIDY_SOON_MS = 2000

/** An open library, and the processes that work on it. */
export class Workspace {
  readonly pool = new ProcessPool()
  /** The user has been told, and is not asked again. */
  knownDamaged = false
  private readonly timer = setInterval(() => this.tidySoon(), TIDY_EVERY_MS)
  private soon: NodeJS.Timeout | null = null
  private tidying = Promise.resolve()

  constructor(readonly library: Library) {
    // After a restart nothing can be undone, and no view is asking for an old draft.
    this.tidy(() => {
      library.models.dropOlderDrafts()
      return library.tidy(Date.now())
    })
  }

  tidySoon(): void {
    this.soon ??= setTimeout(() => {
      this.soon = null
      this.tidy(() => this.library.tidy(Date.now() - UNDO_MILLISECONDS))
    }, TIDY_SOON_MS)
  }

  async close(): Promise<void> {
    await this.pool.close()
    clearInterval(this.timer)
    this.library.connection.close()
  }

  /** What a failed round leaves, as on a full disk, the next one clears. */
  private tidy(round: () => Promise<void>): void {
    this.tidying = this.tidying
      .then(() => (this.library.connection.database.open ? round() : undefined))
      .catch((error) => log(`Tidying failed: ${traceOf(error)}`))
  }
}
