import { findNamed } from '#core/named'
import type { Model } from '#core/pipeline/model'
import { matchColumns } from '#core/predict/match-columns'
import { gainsOf, ranksByGain, stakeColumns } from '#core/settings/stakes'
import type { Batch } from '#core/table/batch'
import type { Table } from '#core/table/table'
import type { ValueParser } from '#core/table/value-parser'
import { hasClasses } from '#core/tasks/by-task'
import type { Predictions } from '#core/tasks/predictions'
import { evidenceFor } from '#core/tasks/test-predictions'
import type { Input } from './input'

/** Adds each row's expected gain to its prediction, for a model whose stakes come from columns. */
export class ExpectedGain {
  readonly lackedColumns: string[] = []
  /** The parsers of the columns that the model does not read as numbers itself. */
  private readonly parsers = new Map<string, ValueParser>()

  constructor(
    private readonly model: Model,
    { records, remembered }: Input
  ) {
    const { settings, preparation } = model
    const names = ranksByGain(settings) ? stakeColumns(settings) : []
    for (const name of names) {
      if (findNamed(preparation.features, name)?.type === 'number') continue
      const [column] = matchColumns([name], records.names, [], remembered)
      if (typeof column === 'number') this.parsers.set(name, records.parser(column, { type: 'number' }))
      else this.lackedColumns.push(name)
    }
  }

  async addTo(predictions: Predictions, batch: Batch, features: Table): Promise<Predictions> {
    const { settings } = this.model
    const isPossible = ranksByGain(settings) && this.lackedColumns.length === 0
    if (!isPossible || !hasClasses(predictions) || !predictions.probabilities) return predictions
    const valuesByName = new Map<string, Float64Array>()
    for (const column of features.columns)
      if (column.type === 'number') valuesByName.set(column.name, column.values)
    for (const [name, parser] of this.parsers) valuesByName.set(name, (await parser.parse(batch)).values)
    const gains = gainsOf(
      evidenceFor(predictions, 1),
      settings,
      (name) => valuesByName.get(name) as Float64Array
    )
    return { ...predictions, gains }
  }
}
