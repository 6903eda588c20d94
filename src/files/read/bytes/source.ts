import type { Detected } from '#core/table/read-options'

/** The bytes of a file, which may be on disk, in memory or in the library. */
export interface Source {
  name: string
  size: number
  /** The size and modification time of a file on disk, for detecting changes. */
  stamp?: string
  /** Streams all the bytes from the start. The caller may call it repeatedly, and may stop early. */
  stream(): AsyncIterable<Uint8Array>
  /** Streams the bytes from an offset. Defined only if the source can seek, which helps to read workbooks. */
  streamFrom?(offset: number): AsyncIterable<Uint8Array>
  /** The encoding that an earlier reading detected. It is used again, unless the user chooses another. */
  recordedEncoding?: string
  /** The layout that an earlier reading found. It is used instead of detection. */
  recordedLayout?: RecordedLayout
}

export type RecordedLayout = Pick<Detected, 'separator' | 'quote' | 'skipLines' | 'header'>

export const CHUNK_BYTES = 1 << 20

export function bytesSource(name: string, bytes: Uint8Array): Source {
  async function* streamFrom(offset: number): AsyncGenerator<Uint8Array> {
    for (let at = offset; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES)
  }
  return { name, size: bytes.length, stream: () => streamFrom(0), streamFrom }
}

/** The bytes from `start` up to `end`. */
export async function* byteRange(source: Source, start: number, end: number): AsyncGenerator<Uint8Array> {
  if (start >= end) return
  let position = source.streamFrom ? start : 0
  for await (const chunk of source.streamFrom?.(start) ?? source.stream()) {
    if (position + chunk.length > start) yield chunk.subarray(Math.max(0, start - position), end - position)
    position += chunk.length
    if (position >= end) return
  }
}

/** The first `length` bytes of a stream, or all of a shorter one. */
export async function firstBytes(chunks: AsyncIterable<Uint8Array>, length: number): Promise<Buffer> {
  const taken: Uint8Array[] = []
  let size = 0
  for await (const chunk of chunks) {
    taken.push(chunk)
    size += chunk.length
    if (size >= length) break
  }
  return Buffer.concat(taken, Math.min(size, length))
}
