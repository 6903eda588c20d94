import { filledCells } from './grid'
import { type Body, isRule } from './header'

/** The index of the table's first row, be it a header or data. `afterBlank` marks rows that follow a blank line. */
export function findFirstRow(body: Body, afterBlank: boolean[]): number {
  const first = belowTitles(body, afterBlank)
  const { rows } = body
  const narrow = headerOfNarrowRows(body, afterBlank, first)
  if (narrow >= 0) return narrow
  const above = first > 0 && !afterBlank[first] ? rows[first - 1] : []
  const namesAll = rows[first].every((cell, column) => `${cell}${above[column] ?? ''}`.trim() !== '')
  if (
    filledCells(above).length > 2 &&
    namesAll &&
    body.isSecondHeader(rows[first], above, rows.slice(first + 1))
  )
    return first - 1
  return belowSplitTitles(body, first)
}

function belowTitles(body: Body, afterBlank: boolean[]): number {
  const { rows } = body
  const start = Math.max(
    0,
    rows.findIndex((row) => !body.isTitle(row) && !isRule(row))
  )
  // Below a block of settings or a row of group titles, the true header is nearer to the data.
  const steady = (row: string[], index: number): boolean =>
    index > start &&
    body.isData(row) &&
    rows.slice(index + 1, index + 3).every((next) => !body.isAllNames(next))
  const firstData = rows.slice(0, 300).findIndex(steady)
  let best = start
  for (let index = start + 1; index < firstData; index++) {
    const row = rows[index]
    const above = rows[best]
    if (!body.isAllNames(row) || body.isTitle(row) || isRule(row)) continue
    const filled = filledCells(row).length
    const filledAbove = filledCells(above).length
    const misfit = above.length !== body.width && row.length === body.width && filled >= filledAbove
    const remark =
      /^(?:#|\/\/)|:$/.test(above[0].trim()) || above.some((cell) => body.kindOf(cell) === 'value')
    const apart = afterBlank.slice(best + 1, index + 1).includes(true)
    const repeated =
      new Set(filledCells(above)).size < filledAbove && new Set(filledCells(row)).size === filled
    if (filled > filledAbove || misfit || (filled === filledAbove && (remark || apart || repeated)))
      best = index
  }
  return best
}

/** Where columns were added part-way, the header and the first rows are so narrow that they pass for titles. */
function headerOfNarrowRows(body: Body, afterBlank: boolean[], first: number): number {
  const { rows } = body
  if (!body.isData(rows[first])) return -1
  const fits = (row: string[]): boolean =>
    row.every(
      (cell, column) => body.kindOf(cell) === body.kindOf(rows[first][column]) || body.kindOf(cell) === 'gap'
    )
  let top = first
  while (top > 0 && !afterBlank[top] && fits(rows[top - 1])) top--
  const header = top < first && !afterBlank[top] ? rows[top - 1] : undefined
  return header && header.length > 1 && header.length === rows[top].length && body.isAllNames(header)
    ? top - 1
    : -1
}

/** A title that holds the separator falls into cells, and so can pass for the header. */
function belowSplitTitles(body: Body, first: number): number {
  const { rows, width } = body
  const isSpaced = (row: string[]): boolean => row.some((cell) => /^ \S/.test(cell))
  const isTitle = (row: string[], next: string[]): boolean => {
    const signs = [filledCells(row).length > width, isSpaced(row) && !isSpaced(next), body.isAllNames(next)]
    return row.some((cell) => /\S \S/.test(cell)) && signs.filter(Boolean).length >= 2
  }
  for (let index = first + 1; index < Math.min(first + 5, rows.length - 1); index++) {
    const row = rows[index]
    const below = rows.slice(index + 1)
    if (filledCells(row).length !== width || !rows.slice(first, index).every((title) => isTitle(title, row)))
      continue
    const { header, sure } = body.judgeFirstRow(row, below)
    const units = row.some((cell) => /^\s*[([].*[)\]]$/.test(cell))
    if (header && sure && !units && !isSpaced(row)) return index
  }
  return first
}
