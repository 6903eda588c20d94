import { usage } from '#core/errors'
import { quoted, quotedList } from '#core/phrases'
import type { ReadWarning } from '#core/table/read-options'
import { MAX_NAMES_LISTED } from '#core/table/table'
import { UNPACK, unsupported } from '../bytes/unsupported'
import { type Grid, type GridPass, isBlank } from './grid'

/** A workbook's sheet, or a file within an archive. */
export interface Sheet {
  name: string
  hidden: boolean
  open(): Promise<Grid>
}

interface OpenSheet {
  sheet: Sheet
  grid: Grid
}

const MAX_SHEETS_TRIED = 8
const MAX_SHEETS_OFFERED = 3

/** Opens the sheet that the user has chosen, or else the first that holds a table. */
export async function chooseSheet(file: string, sheets: Sheet[], chosen: string | undefined): Promise<Grid> {
  if (sheets.length === 0) throw unsupported(file, 'an archive with no sheet or text table in it', UNPACK)
  const allNames = sheets.map(({ name }) => name)
  if (chosen !== undefined) {
    const sheet = sheetNamed(file, sheets, chosen)
    return { ...(await sheet.open()), sheets: allNames, sheet: sheet.name }
  }

  const visible = sheets.filter(({ hidden }) => !hidden)
  const candidates = visible.length > 0 ? visible : sheets
  const { sheet, grid } = await firstWithTable(candidates.slice(0, MAX_SHEETS_TRIED))
  const otherNames = visible.filter((other) => other !== sheet).map(({ name }) => name)

  function read(): GridPass {
    const pass = grid.read()
    if (otherNames.length === 0) return pass
    return { ...pass, warnings: () => [otherSheetsWarning(sheet.name, otherNames), ...pass.warnings()] }
  }
  return {
    ...grid,
    sheets: allNames,
    visibleSheets: visible.map(({ name }) => name),
    sheet: sheet.name,
    read
  }
}

/** Returns the first sheet with a table, skipping cover pages and notes. Falls back to the first non-empty sheet. */
async function firstWithTable(candidates: Sheet[]): Promise<OpenSheet> {
  const first = { sheet: candidates[0], grid: await candidates[0].open() }
  if (candidates.length === 1) return first
  let firstFilled: OpenSheet | undefined
  for (const sheet of candidates) {
    const grid = sheet === first.sheet ? first.grid : await sheet.open()
    const content = await contentOf(grid)
    if (content === 'table') return { sheet, grid }
    if (content === 'a few cells') firstFilled ??= { sheet, grid }
  }
  return firstFilled ?? first
}

/** A sheet holds a table if it has `MIN_WIDE_ROWS` rows with several cells, or more than `MAX_ROWS_OF_NOTES` rows. */
const MIN_WIDE_ROWS = 3
const MAX_ROWS_OF_NOTES = 200

async function contentOf(grid: Grid): Promise<'table' | 'a few cells' | 'nothing'> {
  let filledRowCount = 0
  let wideRowCount = 0
  for await (const { rows } of grid.read().batches) {
    filledRowCount += rows.filter((row) => !isBlank(row)).length
    wideRowCount += rows.filter((row) => row.filter((cell) => cell !== '').length > 1).length
    if (wideRowCount >= MIN_WIDE_ROWS || filledRowCount > MAX_ROWS_OF_NOTES) return 'table'
  }
  return filledRowCount > 0 ? 'a few cells' : 'nothing'
}

function otherSheetsWarning(name: string, otherNames: string[]): ReadWarning {
  const offered = otherNames.slice(0, MAX_SHEETS_OFFERED)
  return {
    code: 'other-sheets',
    message: `Only ${quoted(name)} was read. The file also holds ${quotedList(otherNames, MAX_SHEETS_OFFERED)}.`,
    remedies: offered.map((sheet) => ({ label: `Read ${quoted(sheet)}`, change: { sheet } }))
  }
}

/** Finds a sheet by exact name, then by case-insensitive name, then by its number (counting from 1). */
function sheetNamed(file: string, sheets: Sheet[], name: string): Sheet {
  const sheet =
    sheets.find((candidate) => candidate.name === name) ??
    sheets.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase()) ??
    (/^\d+$/.test(name) ? sheets[Number(name) - 1] : undefined)
  if (sheet) return sheet
  const names = sheets.map((candidate) => candidate.name)
  throw usage(
    `${quoted(file)} has no sheet named ${quoted(name)}. It has ${quotedList(names, MAX_NAMES_LISTED)}.`,
    'unknown-sheet'
  )
}
