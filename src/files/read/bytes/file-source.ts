import { type Stats, statSync } from 'node:fs'
import { type FileHandle, open, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { MarginError } from '#core/errors'
import { quoted } from '#core/phrases'
import { CHUNK_BYTES, type Source } from './source'

/** A source for a file on disk. Reading fails if the file changes after this call. */
export function fileSource(path: string, name = basename(path)): Source {
  const original = statFile(path, name)
  const fail = (error: unknown): never => {
    throw fileError(error, name)
  }

  async function readChunk(file: FileHandle, position: number): Promise<Uint8Array> {
    const buffer = Buffer.allocUnsafe(Math.max(1, Math.min(CHUNK_BYTES, original.size - position)))
    const reading = file.read(buffer, 0, buffer.length, position)
    const [result, current] = await Promise.all([reading, stat(path)]).catch(fail)
    if (current.size !== original.size || current.mtimeMs !== original.mtimeMs) throw changedError(name)
    return buffer.subarray(0, result.bytesRead)
  }

  async function* streamFrom(offset: number): AsyncGenerator<Uint8Array> {
    const file = await open(path).catch(fail)
    let position = offset
    let nextChunk = readChunk(file, position)
    try {
      for (;;) {
        const chunk = await nextChunk
        if (chunk.length === 0) return
        position += chunk.length
        // Prefetch the next chunk. The empty `catch` prevents an unhandled rejection before the chunk is awaited.
        nextChunk = readChunk(file, position)
        nextChunk.catch(() => undefined)
        yield chunk
      }
    } finally {
      await nextChunk.catch(() => undefined)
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

/** Throws unless the path is a regular file. */
function statFile(path: string, name: string): Stats {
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

function changedError(name: string): MarginError {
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
  return new MarginError('file-unreadable', `${quoted(name)} cannot be read: ${causeAndAdvice(code)}.`)
}

function causeAndAdvice(code: string): string {
  if (code === 'EACCES' || code === 'EPERM')
    return 'you have no permission to read it. Change its permissions, or use a copy'
  if (code === 'EBUSY') return 'another program has locked it. Close it there and try again'
  return `the system reported ${code}. Check the drive, or use a copy`
}
