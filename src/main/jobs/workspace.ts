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
  /** Items deleted up to this time are removed permanently, without waiting for the undo period. */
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

  /**
   * Records that a request failed because the disk was full. The failed write may since have been removed, so
   * free space alone does not show the problem.
   */
  noteFullDisk(): void {
    this.ranOutOfRoomAt = Date.now()
  }

  /** True if the disk is nearly full, or if a request recently failed because it was full. */
  get needsRoom(): boolean {
    const hasJustRunOut = Date.now() - this.ranOutOfRoomAt < UNDO_MILLISECONDS
    return hasJustRunOut || isNearlyFull(this.library.connection.database.name)
  }

  /** Deletes even on a full disk, and frees the space of all deleted items at once. */
  async deletePermanently(remove: () => void): Promise<void> {
    await this.enqueue(() => {
      this.spareRoom.releaseAll()
      // Truncating the write-ahead log also frees space. It is the only source if no space was reserved.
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
   * Runs a clean-up and logs any failure. If it fails, for example on a full disk, the next clean-up finishes
   * its work.
   */
  private tidy(cleanUp: () => Promise<void>): Promise<void> {
    return this.enqueue(async () => {
      await cleanUp()
      await this.spareRoom.reserve()
    }).catch((error) => log(`Tidying failed: ${traceOf(error)}`))
  }

  /** Runs a clean-up after all earlier ones have finished or failed. */
  private enqueue(cleanUp: () => void | Promise<void>): Promise<void> {
    const ended = this.tidying.then(() => (this.library.isOpen ? cleanUp() : undefined))
    this.tidying = ended.catch(() => undefined)
    return ended
  }
}
