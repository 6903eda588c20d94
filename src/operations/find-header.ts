// Finds a table's header by searching for known column names, which is more reliable than detection alone.
import { matchColumns } from '#core/predict/match-columns'
import type { Batch } from '#core/table/batch'
import type { ReadOptions, Rename } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { openTable } from '#files/read/formats'

const MAX_LINES_SEARCHED = 200

/** The column names to search for, and their known alternative names. */
export interface WantedColumns {
  names: string[]
  renames: Rename[]
}

/** Counts the wanted columns whose names occur in `cells`. */
export function countFound({ names, renames }: WantedColumns, cells: string[]): number {
  return matchColumns(names, cells, [], renames).filter((match) => match !== null).length
}

/** The file's first rows, with any titles and header among them. */
export async function readFirstLines(source: Source, options: ReadOptions, work: Work): Promise<Batch> {
  const fromTop = { ...options, skipLines: 0, header: false, columns: undefined }
  const reader = await openTable(source, fromTop, { work, headOnly: true })
  const { rows, lines } = reader.head
  return { rows: rows.slice(0, MAX_LINES_SEARCHED), lines: lines.slice(0, MAX_LINES_SEARCHED) }
}

/**
 * Returns the number of lines above the row with the most wanted names, or null if no row has more than half of them.
 */
export function linesAboveHeader({ rows, lines }: Batch, wanted: WantedColumns): number | null {
  const trimmedRows = rows.map((row) => row.map((cell) => cell.trim()))
  const counts = trimmedRows.map((row) => countFound(wanted, row))
  const most = Math.max(...counts)
  return most > wanted.names.length / 2 ? lines[counts.indexOf(most)] - 1 : null
}
