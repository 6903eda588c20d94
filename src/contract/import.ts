import { z } from 'zod'
import { type Detected, readOptionsSchema, type ReadWarning } from '#core/table/read-options'
import type { Cell } from '#core/table/table'
import { fileHandle } from './app'
import { takes } from './endpoint'
import type { ColumnDescription } from './library'

export interface ImportPreview {
  detected: Detected
  columns: ColumnDescription[]
  /** The first of the rows that were read. */
  rows: Cell[][]
  /** How many rows were read. */
  rowCount: number
  /** For a large file, of which only the head was read, a guess at all its rows. Else null. */
  estimatedRows: number | null
  warnings: ReadWarning[]
}

export const importContract = {
  'import.preview': takes(z.object({ file: fileHandle, options: readOptionsSchema })).returns<ImportPreview>()
}
