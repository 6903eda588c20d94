import { traceOf } from '#contract/failure'
import { UNDO_MILLISECONDS } from '#contract/library'
import { ProcessPool } from './pool'
import { log } from '../log'
import type { Library } from '#library/library'
import { isNearlyFull, type SpareRoom } from '#library/spare-room'

const TIDY_EVERY_MS = 60_000
const TIDY_SOON_MS = 2000

/** A workspace is an open library together with the processes that work on it. */
export class Workspace {
  readonly pool = new ProcessPool()
  /** True once the user has been told of damage, so that they are not asked again. */
  knownDamaged = false
  private readonly timer = setInterval(() => this.tidySoon(), TIDY_EVERY_MS)
  private ranOutOfRoomAt = -Infinity
  /** Whatever was deleted up to this time is not kept for an undo. */
  private permanentUpTo = -Infinity
  private tidySoonTimer: NodeJS.Timeout | null = null
  private tidying = Promise.resolve()

  constructor(
    readonly library: Library,
    private readonly spareRoom: SpareRoom
  ) {
    // After a restart nothing can be undone, and no view is asking for an old draft.
    void this.tidy(() => {
      library.models.dropOlderDrafts()
      return library.tidy(Date.now())
    })
  }

  tidySoon(): void {
    this.tidySoonTimer ??= setTimeout(() => {
      this.tidySoonTimer = null
      void this.tidy(() => this.dropExpired())
    }, TIDY_SOON_MS)
  }

  /** Notes that a request failed for lack of room. The disk may have room again now, though not enough for it. */
  noteFullDisk(): void {
    this.ranOutOfRoomAt = Date.now()
  }

  get needsRoom(): boolean {
    const hasJustRunOut = Date.now() - this.ranOutOfRoomAt < UNDO_MILLISECONDS
    return hasJustRunOut || isNearlyFull(this.library.connection.database.name)
  }

  /** Deletes even on a full disk, and gives the space of everything that was deleted back to the disk. */
  async deletePermanently(remove: () => void): Promise<void> {
    await this.enqueue(() => {
      this.spareRoom.releaseAll()
      // Emptying the log frees its space too. If no room had been reserved, this is the only way to get any.
      this.library.connection.pragma('wal_checkpoint(TRUNCATE)')
      remove()
    })
    this.permanentUpTo = Date.now()
    this.ranOutOfRoomAt = -Infinity
    await this.tidy(() => this.dropExpired())
  }

  async close(): Promise<void> {
    await this.pool.close()
    clearInterval(this.timer)
    this.library.connection.close()
  }

  private dropExpired(): Promise<void> {
    const expiredBefore = Date.now() - UNDO_MILLISECONDS
    return this.library.tidy(Math.max(expiredBefore, this.permanentUpTo), expiredBefore)
  }

  /**
   * Runs a round of tidying, and logs a failure. Whatever a failed round leaves, as on a full disk, the next one
   * clears.
   */
  private tidy(round: () => Promise<void>): Promise<void> {
    return this.enqueue(async () => {
      await round()
      await this.spareRoom.reserve()
    }).catch((error) => log(`Tidying failed: ${traceOf(error)}`))
  }

  /** Runs a round of tidying once those before it have ended, in whatever way. */
  private enqueue(round: () => void | Promise<void>): Promise<void> {
    const ended = this.tidying.then(() => (this.library.isOpen ? round() : undefined))
    this.tidying = ended.catch(() => undefined)
    return ended
  }
}
