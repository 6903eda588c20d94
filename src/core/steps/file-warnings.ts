// Combines the warnings about reading each of a table's files.
import { without } from '../named'
import { quotedList } from '../phrases'
import type { ReadWarning } from '../table/read-options'

const MAX_FILES_NAMED = 2

export interface WarnedFile {
  name: string
  warnings: ReadWarning[]
  columnNames: string[]
}

/** A warning, with the indexes of the files that it is about. */
export type FilesWarning = ReadWarning & { files: number[] }

function unsharedColumnsWarning(files: WarnedFile[]): FilesWarning[] {
  const allNames = [...new Set(files.flatMap(({ columnNames }) => columnNames))]
  const lacking = files.filter(({ columnNames }) => columnNames.length < allNames.length)
  if (lacking.length === 0) return []
  const names = [...new Set(lacking.flatMap(({ columnNames }) => without(allNames, columnNames)))]
  const fileNames = lacking.map(({ name }) => name)
  const message =
    `Not every file has ${quotedList(names)}. ` +
    `Those values are missing in the rows from ${quotedList(fileNames, MAX_FILES_NAMED)}.`
  return [{ code: 'unshared-columns', message, files: lacking.map((file) => files.indexOf(file)) }]
}

/** Of several files, each warning names those that it is about. A warning that they share is given once. */
export function warningsOfFiles(files: WarnedFile[]): FilesWarning[] {
  if (files.length === 1) return files[0].warnings.map((warning) => ({ ...warning, files: [0] }))
  const all = files.flatMap(({ warnings }, file) => warnings.map((warning) => ({ warning, file })))
  const shared = Array.from(
    Map.groupBy(all, ({ warning }) => warning.message).values(),
    (group): FilesWarning => {
      const [{ warning }] = group
      const names = group.map(({ file }) => files[file].name)
      const message = `${quotedList(names, MAX_FILES_NAMED)}: ${warning.message}`
      return { ...warning, message, files: group.map(({ file }) => file) }
    }
  )
  return [...unsharedColumnsWarning(files), ...shared]
}
