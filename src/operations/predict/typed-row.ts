import { sourceColumns } from '#core/features/preparation'
import type { Model } from '#core/pipeline/model'
import type { ReadOptions } from '#core/table/read-options'
import type { Work } from '#core/work'
import { bytesSource } from '#files/read/bytes/source'
import { CachedRows } from './cached-rows'
import { openInput, wantedNames } from './input'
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

/** Scores one cell for each source column. It goes through the reader as a file would, so that it means the same. */
export async function scoreTypedRow(model: Model, cells: string[], work: Work): Promise<CachedRows> {
  // The columns are numbered, and the first keeps a row of gaps from being an empty line.
  const line = (fields: string[]): string =>
    fields.map((field) => `"${field.replaceAll('"', '""')}"`).join('\t')
  const sources = sourceColumns(model.preparation)
  const text = line(['1', ...sources.map((_, index) => cells[index] ?? '')])
  const source = bytesSource('the typed row', Buffer.from(text))
  const mapping = wantedNames(model).map((name, index) => ({
    name,
    column: index === 0 ? null : `column ${index + 1}`
  }))
  const input = await openInput(model, { source, options, mapping }, work)
  return CachedRows.of(new Scoring(model, input), work)
}
