import { randomUUID } from 'node:crypto'
import { mkdir, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { ChosenFile } from '#contract/app'
import { MarginError } from '#core/errors'
import { listFolder } from '#files/read/list-folder'
import { writeSafely } from '#files/write-safely'
import type { LocalFile } from '#worker/protocol'
import { paths } from './paths'

/**
 * A registry of the files that the user has chosen. The window refers to them by handle, and cannot access
 * other files.
 */
class FileHandles {
  private readonly files = new Map<string, LocalFile>()

  async register(path: string, name = basename(path)): Promise<ChosenFile> {
    const stats = await stat(path).catch(() => null)
    if (!stats)
      throw new MarginError('not-found', `“${name}” cannot be found. It may have been moved or deleted.`)
    if (!stats.isFile())
      throw new MarginError('not-a-file', `“${name}” is not a file. Choose a file, not a folder.`)
    const handle = randomUUID()
    this.files.set(handle, { path, name })
    return { handle, name, bytes: stats.size }
  }

  /** Registers a file, or each of the tables in a folder. */
  async registerAll(path: string): Promise<ChosenFile[]> {
    const stats = await stat(path).catch(() => null)
    if (!stats?.isDirectory()) return [await this.register(path)]
    const folder = basename(path)
    const listed = await listFolder(path, folder)
    return Promise.all(
      listed.map(async (file) => ({ ...(await this.register(file.path, file.name)), folder }))
    )
  }

  /**
   * Saves pasted text in a temporary file, so that it can be read like any other file. It is deleted when
   * Margin quits.
   */
  async registerText(text: string, name = 'Pasted table'): Promise<ChosenFile> {
    const path = join(paths.pasted, `${randomUUID()}.txt`)
    await mkdir(paths.pasted, { recursive: true, mode: 0o700 })
    await writeSafely(path, text)
    return this.register(path, name)
  }

  get(handle: string): LocalFile {
    const file = this.files.get(handle)
    if (!file) throw new MarginError('not-found', 'This file is no longer open. Choose it again.')
    return file
  }
}

export const files = new FileHandles()

export function forgetPastedText(): Promise<void> {
  return rm(paths.pasted, { recursive: true, force: true }).catch(() => undefined)
}
