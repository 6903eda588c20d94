import { type Stats, statSync } from 'node:fs'
import { open, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import type { Detected } from '#core/table/read-options'

/** A file's bytes, wherever they are kept. */
export interface Source {
  name: string
  size: number
  /** For a file on a disk: it differs once the file has changed. */
  stamp?: string
  /** All the bytes, from the first. It may be called more than once, and left unfinished. */
  stream(): AsyncIterable<Uint8Array>
  /** The same from an offset, where that is cheaper than skipping. Workbooks are read out of order. */
  streamFrom?(offset: number): AsyncIterable<Uint8Array>
  /** The encoding that an earlier reading detected. It is used again, unless the user chooses another. */
  recordedEncoding?: string
  /** Where an earlier reading found the table. That is used again too, in place of detection. */
  recordedLayout?: RecordedLayout
}

export type RecordedLayout = Pick<Detected, 'separator' | 'quote' | 'skipLines' | 'header'>

const CHUNK_BYTES = 1 << 20

export function bytesSource(name: string, bytes: Uint8Array): Source {
  async function* streamFrom(offset: number): AsyncGenerator<Uint8Array> {
    for (let at = offset; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES)
  }
  return { name, size: bytes.length, stream: () => streamFrom(0), streamFrom }
}

/** Every pass sees the file as it was when this was called, or fails. */
export function fileSource(path: string, name = basename(path)): Source {
  const original = describe(path, name)
  async function* streamFrom(offset: number): AsyncGenerator<Uint8Array> {
    const fail = (error: unknown): never => {
      throw fileError(error, name)
    }
    const file = await open(path).catch(fail)
    async function readAt(at: number): Promise<Uint8Array> {
      const buffer = Buffer.allocUnsafe(Math.max(1, Math.min(CHUNK_BYTES, original.size - at)))
      const [{ bytesRead }, now] = await Promise.all([
        file.read(buffer, 0, buffer.length, at),
        stat(path)
      ]).catch(fail)
      if (now.size !== original.size || now.mtimeMs !== original.mtimeMs) throw changed(name)
      return buffer.subarray(0, bytesRead)
    }
    // The next chunk is read while the last one is being parsed.
    let next = readAt(offset)
    try {
      for (let at = offset, chunk = await next; chunk.length > 0; chunk = await next) {
        next = readAt((at += chunk.length))
        next.catch(() => undefined)
        yield chunk
      }
    } finally {
      await next.catch(() => undefined)
      await file.close()
    }
  }
  return {
    name,
    size: original.size,
    stamp: `${original.size} ${original.mtimeMs}`,
    stream: () => streamFrom(0),
    streamFrom
  }
}

function describe(path: string, name: string): Stats {
  let stats: Stats
  try {
    stats = statSync(path)
  } catch (error) {
    throw fileError(error, name)
  }
  if (stats.isFile()) return stats
  throw new MarginError(
    'not-a-file',
    stats.isDirectory()
      ? `${quoted(name)} is a folder. Choose a file within it.`
      : `${quoted(name)} is a pipe or a device, which can be read only once. Save the data to a file first.`
  )
}

function changed(name: string): MarginError {
  return new MarginError(
    'file-changed',
    `${quoted(name)} changed while it was being read. Wait until it has been saved, then try again.`
  )
}

function fileError(error: unknown, name: string): MarginError {
  const { code = 'unknown error' } = error as NodeJS.ErrnoException
  if (code === 'ENOENT' || code === 'ENOTDIR')
    return new MarginError(
      'file-missing',
      `${quoted(name)} was not found. Check its name, and that it has not been moved or deleted.`
    )
  const advice =
    code === 'EACCES' || code === 'EPERM'
      ? 'you have no permission to read it. Change its permissions, or use a copy'
      : code === 'EBUSY'
        ? 'another program has locked it. Close it there and try again'
        : `the system reported ${code}. Check the drive, or use a copy`
  return new MarginError('file-unreadable', `${quoted(name)} cannot be read: ${advice}.`)
}

/** The bytes from `start` up to `end`. */
export async function* byteRange(source: Source, start: number, end: number): AsyncGenerator<Uint8Array> {
  if (start >= end) return
  let at = source.streamFrom ? start : 0
  for await (const chunk of source.streamFrom?.(start) ?? source.stream()) {
    if (at + chunk.length > start) yield chunk.subarray(Math.max(0, start - at), end - at)
    at += chunk.length
    if (at >= end) return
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
