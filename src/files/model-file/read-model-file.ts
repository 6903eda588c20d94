import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { MarginError } from '#core/errors'
import type { ModelDocument } from './document'
import { decodeModelFile } from './model-file'

const causesByErrorCode: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you do not have permission to read it',
  ERR_FS_FILE_TOO_LARGE: 'it is far larger than any model'
}

export async function readModelFile(path: string): Promise<ModelDocument> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    const cause = causesByErrorCode[error.code ?? ''] ?? error.message
    throw new MarginError('unreadable-model', `The model file “${path}” cannot be read: ${cause}.`)
  })
  return decodeModelFile(bytes, basename(path))
}
