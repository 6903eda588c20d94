// Writes files atomically, through a temporary file that is renamed once it is complete.
import { randomUUID } from 'node:crypto'
import type { BigIntStats } from 'node:fs'
import { access, constants, open, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { MarginError, usage } from '#core/errors'
import { isRunning } from './is-running'
import { renameFile } from './rename-file'

type Piece = string | Uint8Array

/**
 * The content of a file, whole or in pieces. Async generators and `Readable` streams are written
 * incrementally.
 */
export type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>

export interface WriteOptions {
  /** The paths of input files, which must never be overwritten. */
  inputs?: string[]
}

/** Matches the name of a temporary file, or of its SQLite journal, and captures the writer's process id. */
const TEMPORARY_NAME = /^\.margin-(\d+)-[\da-f-]+\.partial(-\w+)?$/

/**
 * Writes all of the content or nothing: a failure leaves no partial file and does not damage an existing one.
 */
export function writeSafely(path: string, content: Content, options: WriteOptions = {}): Promise<void> {
  return replaceSafely(path, (temporary) => writeFile(temporary, content), options)
}

/**
 * Like `writeSafely`, for code that needs a path. `produce` writes to a temporary path, which is then
 * renamed.
 */
export async function replaceSafely(
  path: string,
  produce: (temporary: string) => Promise<unknown>,
  { inputs = [] }: WriteOptions = {}
): Promise<void> {
  try {
    const existing = await statOrNull(path)
    if (!existing) return await produceAndRename(path, produce)
    await checkReplaceable(path, existing, inputs)
    // A pipe or a device, such as /dev/stdout, is written directly, since renaming would replace it.
    if (!existing.isFile()) await produce(path)
    else await produceAndRename(await realpath(path), produce, Number(existing.mode))
  } catch (error) {
    throw explainWriteError(error, path)
  }
}

/** Throws early if a later write to this path would fail, so that no long computation is wasted. */
export async function checkWritable(path: string, { inputs = [] }: WriteOptions = {}): Promise<void> {
  try {
    const existing = await statOrNull(path)
    await (existing ? checkReplaceable(path, existing, inputs) : access(dirname(path), constants.W_OK))
  } catch (error) {
    throw explainWriteError(error, path)
  }
}

/** Removes the temporary files that killed processes left in a folder. */
export async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const writerPid = TEMPORARY_NAME.exec(name)?.[1]
    if (writerPid && !isRunning(Number(writerPid)))
      await rm(join(folder, name), { force: true }).catch(() => null)
  }
}

/**
 * Returns null if there is no such file. It uses bigints, since NTFS file ids have 64 bits, and two ids could
 * round to the same double.
 */
function statOrNull(path: string): Promise<BigIntStats | null> {
  return stat(path, { bigint: true }).catch(() => null)
}

async function produceAndRename(
  path: string,
  produce: (temporary: string) => Promise<unknown>,
  mode?: number
): Promise<void> {
  const temporary = join(dirname(path), `.margin-${process.pid}-${randomUUID()}.partial`)
  // Create the file with the permissions of the one it replaces, so that private content is never exposed.
  const file = await open(temporary, 'wx', mode)
  try {
    try {
      await produce(temporary)
      await file.sync()
    } finally {
      await file.close()
    }
    await renameFile(temporary, path)
  } finally {
    await rm(temporary, { force: true, maxRetries: 5 })
  }
}

async function checkReplaceable(path: string, existing: BigIntStats, inputs: string[]): Promise<void> {
  if (existing.isDirectory()) throw new MarginError('write-failed', `“${path}” is a folder. Name a file.`)
  for (const input of inputs) {
    const other = await statOrNull(input)
    if (other?.dev === existing.dev && other.ino === existing.ino) {
      const message = `“${basename(path)}” is an input, and Margin never overwrites one. Choose another name.`
      throw usage(message, 'overwrites-input')
    }
  }
  await access(path, constants.W_OK)
}

/** Turns a disk error into a message for the user, and returns any other error unchanged. */
export function explainWriteError(error: unknown, path: string, subject = `“${basename(path)}”`): unknown {
  if (error instanceof MarginError || !(error instanceof Error)) return error
  const failed = (code: string, cause: string): MarginError =>
    new MarginError(code, `${subject} was not written: ${cause}`)
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOSPC':
    case 'EDQUOT':
      return failed('disk-full', 'the disk is full. Free some space, or choose another disk.')
    case 'EFBIG':
      return failed('disk-full', 'it is larger than this disk allows. Choose another disk.')
    case 'EIO':
      return failed('write-failed', 'the disk failed, or is gone. Check it, or choose another.')
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return failed('read-only', `it or its folder “${dirname(path)}” is read-only. Choose another place.`)
    case 'EBUSY':
      return failed('write-failed', 'another program has it open. Close it there, or choose another name.')
    case 'ENOENT':
    case 'ENOTDIR':
      return failed('write-failed', `there is no folder “${dirname(path)}”. Choose another place.`)
    case 'ENAMETOOLONG':
      return failed('write-failed', 'the name is too long. Choose a shorter one.')
    default:
      return error
  }
}
