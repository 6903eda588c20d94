// Finds the tables in a folder.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { MarginError } from '#core/errors'
import { formatCount, quoted } from '#core/phrases'
import { compareNames } from '#core/table/compare-names'
import { limits } from './bytes/limits'

export const TABLE_EXTENSIONS = 'csv tsv txt tab dat gz zip xlsx parquet json jsonl ndjson libsvm svm'.split(
  ' '
)
/** Matches hidden files, Excel's lock files, Spark's markers such as _SUCCESS, and documentation. */
const NOT_DATA = /^([._]|~\$|(readme.*|licen[cs]e)\.txt$)/i

export interface ListedFile {
  path: string
  /** The path below the folder, with forward slashes. */
  name: string
}

const isTable = (name: string): boolean => TABLE_EXTENSIONS.includes(name.toLowerCase().replace(/.*\./, ''))

/** Lists the tables in a folder and its subfolders, in the order of their names. Links to folders are not followed. */
export async function listFolder(folder: string, folderName: string): Promise<ListedFile[]> {
  const files: ListedFile[] = []

  async function visit(path: string, prefix: string): Promise<void> {
    const entries = await readdir(path, { withFileTypes: true }).catch(() => {
      throw new MarginError('file-unreadable', `The folder ${quoted(prefix || folderName)} cannot be read.`)
    })
    for (const entry of entries.filter(({ name }) => !NOT_DATA.test(name))) {
      if (entry.isDirectory()) await visit(join(path, entry.name), `${prefix}${entry.name}/`)
      else if (isTable(entry.name)) files.push({ path: join(path, entry.name), name: prefix + entry.name })
      if (files.length > limits.archiveFiles)
        throw new MarginError(
          'too-large',
          `${quoted(folderName)} holds over ${formatCount(limits.archiveFiles)} tables, which is more than Margin stacks. Choose a folder within it.`
        )
    }
  }

  await visit(folder, '')
  if (files.length === 0)
    throw new MarginError('not-a-file', `The folder ${quoted(folderName)} holds no file that Margin reads.`)
  // Beside other tables, a JSON file usually describes them.
  const otherFiles = files.filter(({ name }) => !/\.json$/i.test(name))
  return (otherFiles.length > 0 ? otherFiles : files).sort((one, other) => compareNames(one.name, other.name))
}
