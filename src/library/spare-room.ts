import { randomBytes } from 'node:crypto'
import { rmSync, statfsSync, statSync, truncateSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

/**
 * Writing a large blob stops when free space falls below this. Deleting the blob needs space too: SQLite must
 * checkpoint its write-ahead log, and then write to the log again.
 */
const MIN_FREE_BYTES = 24 << 20
/** Enough space to checkpoint a full write-ahead log, and to write the next one. */
const SPARE_BYTES = 12 << 20
const STEP_BYTES = 1 << 20

/**
 * True if the disk that holds this path has too little room for the library to grow, after `extraBytes` more are
 * taken.
 */
export function isNearlyFull(path: string, extraBytes = 0): boolean {
  const { blocks, bavail, bsize } = statfsSync(path)
  // Some network drives report no size at all.
  return blocks > 0 && bavail * bsize < MIN_FREE_BYTES + extraBytes
}

/**
 * A placeholder file that reserves space on the library's disk. If another program fills the disk completely,
 * releasing this space lets SQLite open the library and delete from it.
 */
export class SpareRoom {
  constructor(private readonly path: string) {}

  /** Writes the file, unless it already exists or the disk is nearly full. */
  async reserve(): Promise<void> {
    if (this.size === SPARE_BYTES) return
    if (isNearlyFull(dirname(this.path), SPARE_BYTES)) return
    // Zeros would take no room on a disk that compresses its files.
    await writeFile(this.path, randomBytes(SPARE_BYTES))
  }

  /**
   * Frees `STEP_BYTES` of the reserve, so that other programs cannot take all of it. Returns false if none
   * was left.
   */
  releaseSome(): boolean {
    const { size } = this
    if (size > 0) truncateSync(this.path, Math.max(0, size - STEP_BYTES))
    return size > 0
  }

  releaseAll(): void {
    rmSync(this.path, { force: true })
  }

  private get size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0
  }
}
