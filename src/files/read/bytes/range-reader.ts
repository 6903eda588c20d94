import type { Work } from '#core/work'
import { byteRange, type Source } from './source'
import { damaged } from './unpack'

/** A stretch this long is worth a seek, where the source can. */
const FAR = 1 << 22

/** Reads ranges of a source. While they ascend, one pass serves them all, since a stored file cannot seek. */
export class RangeReader {
  private chunks: AsyncGenerator<Uint8Array> | undefined
  private held: Uint8Array = new Uint8Array(0)
  /** Where `held` starts. */
  private at = 0

  constructor(
    private readonly source: Source,
    private readonly work: Work
  ) {}

  async read(start: number, end: number): Promise<Buffer> {
    const { source } = this
    if (!this.chunks || start < this.at || (source.streamFrom && start > this.at + FAR)) {
      await this.close()
      this.at = source.streamFrom ? start : 0
      this.held = new Uint8Array(0)
      this.chunks = byteRange(source, this.at, source.size)
    }
    const bytes = Buffer.allocUnsafeSlow(end - start)
    for (;;) {
      const { held, at } = this
      if (at + held.length > start)
        bytes.set(held.subarray(Math.max(0, start - at), end - at), Math.max(0, at - start))
      if (at + held.length >= end) return bytes
      const next = await this.chunks.next()
      if (next.done) throw damaged(source.name)
      this.at += held.length
      this.held = next.value
      await this.work.checkpoint()
    }
  }

  async close(): Promise<void> {
    await this.chunks?.return(undefined)
  }
}
