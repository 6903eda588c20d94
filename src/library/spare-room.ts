import { randomBytes } from 'node:crypto'
import { rmSync, statfsSync, statSync, truncateSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

/**
 * A long blob stops this short of filling the disk. Deleting it again takes room: SQLite must first
 * move its log into the library, and then write to the log.
 */
const MIN_FREE_BYTES = 24 << 20
/** This is enough to move a full log into the library, and to write the next one. */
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
 * This file does nothing but reserve room on the library's disk. When another program has filled the disk to its
 * last byte, giving the file up lets SQLite open the library and delete from it.
 */
export class SpareRoom {
  constructor(private readonly path: string) {}

  /** Writes the file, unless it is there or the disk cannot spare the room. */
  async reserve(): Promise<void> {
    if (this.size === SPARE_BYTES) return
    if (isNearlyFull(dirname(this.path), SPARE_BYTES)) return
    // Zeros would take no room on a disk that compresses its files.
    await writeFile(this.path, randomBytes(SPARE_BYTES))
  }

  /** Returns up a little of the room, and keeps the rest from other programs. Returns false if none was left. */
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
