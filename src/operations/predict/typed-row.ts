import type { Model } from '#core/pipeline/model'
import type { Work } from '#core/work'
import { bytesSource } from '#files/read/bytes/source'
import { HeldRows } from './held-rows'
import { openInput } from './input'
import { Scoring } from './scoring'

/** Scores one cell for each feature. It goes through the reader as a file would, so that it means the same. */
export async function scoreTypedRow(model: Model, cells: string[], work: Work): Promise<HeldRows> {
  // The columns are numbered, and the first keeps a row of gaps from being an empty line.
  const line = (fields: string[]): string =>
    fields.map((field) => `"${field.replaceAll('"', '""')}"`).join('\t')
  const { features } = model.preparation
  const text = line(['1', ...features.map((_, index) => cells[index] ?? '')])
  const input = await openInput(
    model,
    {
      source: bytesSource('the typed row', Buffer.from(text)),
      options: {
        encoding: 'utf-8',
        separator: '\t',
        quote: '"',
        skipLines: 0,
        header: false,
        keepNotes: true,
        keepTotals: true,
        keepEmptyColumns: true
      },
      mapping: [
        { name: model.fittedTarget.name, column: null },
        ...features.map(({ name }, index) => ({ name, column: `column ${index + 2}` }))
      ]
    },
    work
  )
  return HeldRows.of(new Scoring(model, input), work)
}
