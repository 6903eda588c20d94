import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import { type Grid, type GridBatch, isBlank } from './grid/grid'
import { excessOf } from './bytes/limits'
import { openGrid } from './open-grid'
import { checkSize, readGrid, type ReadResult } from './read-table'
import type { Source } from './bytes/source'

export interface Preview extends ReadResult {
  /** Null if the whole file was read. Else later rows may still change a type or add a warning. */
  estimatedRows: number | null
}

/** A batch comes from at most 64 KB, so this is about 2 MB of text. */
const PREVIEW_BATCHES = 32
const LEAST_ROWS = 10

/** Reads a small file whole, and a large one's head, by the same rules as the import. */
export async function previewTable(source: Source, options: ReadOptions, work: Work): Promise<Preview> {
  checkSize(source)
  const grid = await openGrid(source, options)
  let fraction = 1
  let complete = true
  async function* headOf(batches: AsyncIterable<GridBatch>): AsyncGenerator<GridBatch> {
    let [taken, rows] = [0, 0]
    for await (const batch of batches) {
      if (taken >= PREVIEW_BATCHES && rows >= LEAST_ROWS && batch.rows.length > 0) {
        complete = false
        return
      }
      yield batch
      fraction = batch.fraction
      if (batch.rows.length > 0 || grid.format !== 'xlsx') taken++
      if (rows < LEAST_ROWS)
        rows += batch.rows.filter(
          (row, index) => batch.lines[index] > (options.skipLines ?? 0) && !isBlank(row)
        ).length
    }
  }
  const head: Grid = {
    ...grid,
    partial: () => !complete,
    read() {
      const pass = grid.read()
      return { ...pass, batches: headOf(pass.batches) }
    }
  }
  const result = await readGrid(head, options, work)
  const estimate = Number((result.table.rowCount / Math.max(fraction, 1e-6)).toPrecision(2))
  const excess = complete ? null : excessOf(estimate, result.table.columns.length)
  if (excess)
    result.warnings.unshift({
      code: 'too-large',
      message: `The file seems to have ${excess}, which is more than Margin imports. Import a sample of its rows.`
    })
  return { ...result, estimatedRows: complete ? null : estimate }
}
