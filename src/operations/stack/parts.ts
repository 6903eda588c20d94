// Lists the tables that some files hold, and finds which of them belong together.
import { MarginError } from '#core/errors'
import { matchColumns } from '#core/predict/match-columns'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import type { Source } from '#files/read/bytes/source'
import { openTable } from '#files/read/formats'

/** One table to read: a file, a workbook's sheet or a file within a zip archive. */
export interface Part {
  source: Source
  options: ReadOptions
}

export interface SurveyedPart extends Part {
  /**
   * "fits" if the part has the columns that most parts have. "empty" is for one without rows, or a page of notes.
   * "other" is for another table.
   */
  kind: 'fits' | 'empty' | 'other'
}

function isWithoutRows(error: unknown): boolean {
  return error instanceof MarginError && (error.code === 'no-rows' || error.code === 'empty-file')
}

/** Opens a part without the choices for its columns, which may be meant for the other parts. */
export function openPart({ source, options }: Part, work: Work): ReturnType<typeof openTable> {
  return openTable(source, { ...options, columns: undefined }, { work, headOnly: true })
}

/** Splits a zip archive into one part per file and, with `allSheets`, a workbook into one part per sheet. */
export async function partsOf(
  part: Part,
  { allSheets }: { allSheets: boolean },
  work: Work
): Promise<Part[]> {
  if (part.options.sheet !== undefined) return [part]
  try {
    const { format, visibleSheets = [] } = await openPart(part, work)
    const sheets = format === 'zip' || allSheets ? visibleSheets : []
    return sheets.length > 1
      ? sheets.map((sheet) => ({ ...part, options: { ...part.options, sheet } }))
      : [part]
  } catch (error) {
    if (isWithoutRows(error)) return [part]
    throw error
  }
}

/** Returns no names for a part without rows. */
export async function columnNamesOf(part: Part, work: Work): Promise<string[]> {
  try {
    const { names, head } = await openPart(part, work)
    return head.rows.length > 0 ? names : []
  } catch (error) {
    if (isWithoutRows(error)) return []
    throw error
  }
}

/** True if the tables share more than half of the narrower one's columns. */
function areAlike(names: string[], otherNames: string[]): boolean {
  const sharedCount = matchColumns(names, otherNames, []).filter((match) => match !== null).length
  return sharedCount > Math.min(names.length, otherNames.length) / 2
}

export async function surveyParts(parts: Part[], work: Work): Promise<SurveyedPart[]> {
  const namesByPart: string[][] = []
  for (const part of parts) {
    work.report({ message: 'Looking at the files', fraction: namesByPart.length / parts.length })
    namesByPart.push(await columnNamesOf(part, work))
  }
  const widest = Math.max(...namesByPart.map((names) => names.length))
  const isTable = (names: string[]): boolean => names.length > 1 || (names.length === 1 && widest === 1)
  const byColumns = Map.groupBy(namesByPart.filter(isTable), (names) => names.toSorted().join().toLowerCase())
  const [usual = []] = [...byColumns.values()].sort((a, b) => b.length - a.length).map(([names]) => names)
  return parts.map((part, at) => {
    if (!isTable(namesByPart[at])) return { ...part, kind: 'empty' }
    return { ...part, kind: areAlike(usual, namesByPart[at]) ? 'fits' : 'other' }
  })
}
