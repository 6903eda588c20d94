// Where an export cannot score a table as `predict` does: what its columns must hold, and which rows differ.
import { type Preparation, sourceColumns } from '#core/features/preparation'
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import { quotedList } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { dateOrders, dateOrderWords } from '#core/table/read-options'
import { findsOutliers } from '#core/tasks/by-task'
import { needsDoubles } from './layout'

type Demand = [applies: (source: SourceColumn) => boolean, words: string]

const OWN_ROWS =
  'Use it on new rows only. Margin scores each training row as if it were new; here they look more usual than they are.'

function caveatsFrom({ preparation, fittedTarget }: Model, demands: Demand[]): string[] {
  const sources = sourceColumns(preparation)
  const ofColumns = demands.flatMap(([applies, words]) => {
    const names = sources.filter(applies).map(({ name }) => name)
    return names.length > 0 ? [`${quotedList(names, 12)} ${words}.`] : []
  })
  return findsOutliers(fittedTarget) ? [OWN_ROWS, ...ofColumns] : ofColumns
}

/** As 007 and 1.10, which a column of numbers would store as 7 and 1.1. */
function hasFragileCodes(source: SourceColumn): boolean {
  const changes = (level: string): boolean =>
    Number.isFinite(Number(level)) && String(Number(level)) !== level.trim().replace(/\.0+$/, '')
  return source.type === 'category' && knownLevels(source).some(changes)
}

const DATE_EXAMPLES = { dmy: '28/03/2024', mdy: '03/28/2024', ymd: '24/03/28' }

export function sqlCaveats(model: Model): string[] {
  return caveatsFrom(model, [
    [
      (source) => source.type === 'number' && source.decimalMark !== ',',
      'must hold numbers, or text such as -1.5, $1,234.50, (12) or 7%. Text that cannot be read is taken for a gap'
    ],
    [
      (source) => source.type === 'number' && source.decimalMark === ',',
      'must hold numbers, or text with a decimal comma, such as -1,5, 1.234,50 € or 7%. The text 1.234 is taken for 1234'
    ],
    [
      (source) => source.type === 'date' && !source.dateOrder,
      'must hold dates, or text such as 2024-03-28 14:05. Other text, and a number, is taken for a gap'
    ],
    ...dateOrders.map((order): Demand => [
      (source) => source.type === 'date' && source.dateOrder === order,
      `must hold dates, or text such as 2024-03-28 14:05 or, ${dateOrderWords[order]}, ${DATE_EXAMPLES[order]}. Other text, and a number, is taken for a gap`
    ]),
    [hasFragileCodes, 'must hold text: stored as numbers, codes such as 007 become other levels']
  ])
}

/** A float's rounding is at most this share of its value. */
const FLOAT_ROUNDING = 2 ** -24
/** Of a column's spread. Less moves a score by less than the solver's tolerance does. */
const HARMLESS = 1e-4

function outgrowsFloats(source: SourceColumn, { scaling }: Preparation): boolean {
  if (source.type === 'category' || source.type === 'text' || (source.type === 'date' && !source.hasTime))
    return false
  const { deciles } = source
  const size = Math.max(Math.abs(deciles[1]), Math.abs(deciles[9]))
  const spread = deciles[9] - deciles[1] || deciles[10] - deciles[0]
  const exact = size <= 2 ** 24 && deciles.every((value) => Math.fround(value) === value)
  const unit = scaling === 'none' ? Math.min(1, spread) : spread
  return !exact && spread > 0 && size * FLOAT_ROUNDING > HARMLESS * unit
}

export function onnxCaveats(model: Model, doubles: boolean): string[] {
  const { preparation } = model
  const floats = !doubles && !needsDoubles(preparation)
  return caveatsFrom(model, [
    [
      (source) => floats && outgrowsFloats(source, preparation),
      'cannot be held in the seven digits of a float, so some predictions will differ from Margin’s. Export it with doubles'
    ],
    [
      ({ type }) => (type === 'number' || type === 'date') && !floats && !doubles,
      'must be given as doubles, which this model’s steps need'
    ],
    [
      ({ type }) => type === 'date',
      'must be given as days since 1970-01-01 in UTC, with the time of day as the fraction'
    ],
    [
      ({ type }) => type === 'category',
      'must be spelt as in training, or in lower, upper or title case with at most a space on each side. Any other spelling is an unseen level'
    ]
  ])
}
