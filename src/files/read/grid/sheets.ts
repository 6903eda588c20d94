import { usage } from '#core/errors'
import { quoted, quotedList } from '#core/phrases'
import type { ReadWarning } from '#core/table/read-options'
import { UNPACK, unsupported } from '../bytes/unsupported'
import { type Grid, type GridPass, isBlank } from './grid'

/** A workbook's sheet, or a file within an archive. */
export interface Sheet {
  name: string
  hidden: boolean
  open(): Promise<Grid>
}

/** Unless the user has chosen, the first sheet that holds a table: a cover or notes may precede it. */
export async function chooseSheet(file: string, sheets: Sheet[], chosen: string | undefined): Promise<Grid> {
  if (sheets.length === 0) throw unsupported(file, 'an archive with no sheet or text table in it', UNPACK)
  const visible = sheets.filter(({ hidden }) => !hidden)
  const candidates =
    chosen === undefined
      ? (visible.length > 0 ? visible : sheets).slice(0, 8)
      : [sheetNamed(file, sheets, chosen)]
  let best = { sheet: candidates[0], grid: await candidates[0].open(), rank: -1 }
  for (const sheet of candidates.length > 1 ? candidates : []) {
    const grid = sheet === best.sheet ? best.grid : await sheet.open()
    const rank = await tableRank(grid)
    if (rank > best.rank) best = { sheet, grid, rank }
    if (rank === 2) break
  }
  const { sheet, grid } = best
  const others =
    chosen === undefined ? visible.filter((other) => other !== sheet).map(({ name }) => name) : []
  const warning: ReadWarning = {
    code: 'other-sheets',
    message: `Only ${quoted(sheet.name)} was read. The file also holds ${quotedList(others, 3)}.`,
    remedies: others.slice(0, 3).map((name) => ({ label: `Read ${quoted(name)}`, change: { sheet: name } }))
  }
  function read(): GridPass {
    const pass = grid.read()
    return others.length > 0 ? { ...pass, warnings: () => [warning, ...pass.warnings()] } : pass
  }
  return { ...grid, sheets: sheets.map(({ name }) => name), sheet: sheet.name, read }
}

/** 0 for an empty sheet, 2 for several rows of several cells, and 1 for anything between. */
async function tableRank(grid: Grid): Promise<number> {
  let filled = 0
  let wide = 0
  for await (const { rows } of grid.read().batches) {
    filled += rows.filter((row) => !isBlank(row)).length
    wide += rows.filter((row) => row.filter((cell) => cell !== '').length > 1).length
    if (wide > 2 || filled > 200) break
  }
  return wide > 2 || filled > 200 ? 2 : Math.min(1, filled)
}

function sheetNamed(file: string, sheets: Sheet[], name: string): Sheet {
  const sheet =
    sheets.find((candidate) => candidate.name === name) ??
    sheets.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase()) ??
    (/^\d+$/.test(name) ? sheets[Number(name) - 1] : undefined)
  if (sheet) return sheet
  const names = sheets.map((candidate) => candidate.name)
  throw usage(
    `${quoted(file)} has no sheet named ${quoted(name)}. It has ${quotedList(names, 12)}.`,
    'unknown-sheet'
  )
}
