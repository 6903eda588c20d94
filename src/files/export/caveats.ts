// The warnings that come with an export: what its input columns must hold, and where it differs from `predict`.
import { sourceColumns } from '#core/features/preparation'
import type { SourceColumn } from '#core/features/source-column'
import { quotedList } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { findsOutliers } from '#core/tasks/by-task'
import { needsDoubles } from './layout'

export interface ColumnCaveat {
  appliesTo(source: SourceColumn): boolean
  /** The rest of a sentence that starts with the columns' names. */
  text: string
}

export const holdsHours = (source: SourceColumn): boolean =>
  source.type === 'number' && source.clock !== undefined

const MAX_LISTED_COLUMNS = 12
const TRAINING_ROWS_CAVEAT =
  'Use it on new rows only. Margin scores each training row as if it were new; here they look more usual than they are.'

export function caveatSentences(
  { preparation, fittedTarget }: Model,
  columnCaveats: ColumnCaveat[]
): string[] {
  const sources = sourceColumns(preparation)
  const sentences = findsOutliers(fittedTarget) ? [TRAINING_ROWS_CAVEAT] : []
  for (const { appliesTo, text } of columnCaveats) {
    const names = sources.filter(appliesTo).map(({ name }) => name)
    if (names.length > 0) sentences.push(`${quotedList(names, MAX_LISTED_COLUMNS)} ${text}.`)
  }
  return sentences
}

export function onnxCaveats(model: Model, wantsDoubles: boolean): string[] {
  const isForcedToDoubles = !wantsDoubles && needsDoubles(model.preparation)
  return caveatSentences(model, [
    {
      appliesTo: ({ type }) => isForcedToDoubles && (type === 'number' || type === 'date'),
      text: 'must be given as doubles, because floats are too coarse for this model'
    },
    {
      appliesTo: (source) => source.type === 'date' && source.timeZones !== 'local',
      text: 'must be given as days since 1970-01-01 in UTC, with the time of day as the fraction'
    },
    {
      appliesTo: (source) => source.type === 'date' && source.timeZones === 'local',
      text: 'must be given as days since 1970-01-01, with the local time of day as the fraction'
    },
    { appliesTo: holdsHours, text: 'must be given as hours, such as 14.5 for 14:30' },
    {
      appliesTo: ({ type }) => type === 'category',
      text: 'must be spelt as in training, or in lower, upper or title case with at most a space on each side. Any other spelling is an unseen level'
    }
  ])
}
