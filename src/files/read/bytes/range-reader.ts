import type { Work } from '#core/work'
import { byteRange, type Source } from './source'
import { damagedError } from './packed-source'

/** If the source can seek, a jump of more bytes than this uses a seek. */
const MIN_SEEK_BYTES = 1 << 22

/** Reads byte ranges of a source. Ascending ranges share one pass, because files stored in the library cannot seek. */
export class RangeReader {
  private chunks: AsyncGenerator<Uint8Array> | undefined
  /** The latest chunk of the pass, and its offset in the source. */
  private chunk: Uint8Array = new Uint8Array(0)
  private chunkStart = 0

  constructor(
    private readonly source: Source,
    private readonly work: Work
  ) {}

  /** Returns the bytes from `start` up to `end`. */
  async read(start: number, end: number): Promise<Buffer> {
    const chunks = await this.passFor(start)
    const bytes = Buffer.allocUnsafeSlow(end - start)
    for (;;) {
      const { chunk, chunkStart } = this
      const chunkEnd = chunkStart + chunk.length
      if (chunkEnd > start) {
        const overlap = chunk.subarray(Math.max(0, start - chunkStart), end - chunkStart)
        bytes.set(overlap, Math.max(0, chunkStart - start))
      }
      if (chunkEnd >= end) return bytes
      const next = await chunks.next()
      if (next.done) throw damagedError(this.source.name)
      this.chunk = next.value
      this.chunkStart = chunkEnd
      await this.work.checkpoint()
    }
  }

  /**
   * Returns the current pass, or starts a new one if `start` has already been passed or is far enough ahead for a seek.
   */
  private async passFor(start: number): Promise<AsyncGenerator<Uint8Array>> {
    const { source } = this
    const canSeek = source.streamFrom !== undefined
    const isWorthSeek = canSeek && start > this.chunkStart + MIN_SEEK_BYTES
    if (this.chunks && start >= this.chunkStart && !isWorthSeek) return this.chunks
    await this.close()
    this.chunk = new Uint8Array(0)
    this.chunkStart = canSeek ? start : 0
    this.chunks = byteRange(source, this.chunkStart, source.size)
    return this.chunks
  }

  async close(): Promise<void> {
    await this.chunks?.return(undefined)
  }
}
