import { sourceColumns } from '#core/features/preparation'
import type { Model } from '#core/pipeline/model'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import { bytesSource } from '#files/read/bytes/source'
import { CachedRows } from './cached-rows'
import { openInput, modelColumnNames } from './input'
import { Scoring } from './scoring'

const options: ReadOptions = {
  encoding: 'utf-8',
  separator: '\t',
  quote: '"',
  skipLines: 0,
  header: false,
  keepNotes: true,
  keepTotals: true,
  keepEmptyColumns: true
}

/**
 * Scores a row that the user typed, with one cell for each source column. The row goes through the file reader,
 * so that its cells mean what they would mean in a file.
 */
export async function scoreTypedRow(model: Model, cells: string[], work: Work): Promise<CachedRows> {
  const cellsInOrder = sourceColumns(model.preparation).map((_, index) => cells[index] ?? '')
  // The extra first cell keeps a row of missing values from being an empty line.
  const text = ['1', ...cellsInOrder].map((cell) => `"${cell.replaceAll('"', '""')}"`).join('\t')
  const source = bytesSource('the typed row', Buffer.from(text))
  // Without a header, the reader names the columns by number. The first of `modelColumnNames` is the target,
  // which the typed row does not have.
  const mapping = modelColumnNames(model).map((name, index) => ({
    name,
    column: index === 0 ? null : `column ${index + 1}`
  }))
  const input = await openInput(model, { source, options, mapping }, work)
  return CachedRows.of(new Scoring(model, input), work)
}
