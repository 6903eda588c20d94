// The warnings that come with an export: what its input columns must hold, and where it differs from `predict`.
import { type Preparation, sourceColumns } from '#core/features/preparation'
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import { quotedList } from '#core/phrases'
import type { Model } from '#core/pipeline/model'
import { dateOrders, dateOrderWords } from '#core/table/read-options'
import { findsOutliers } from '#core/tasks/by-task'
import { needsDoubles } from './layout'

interface ColumnCaveat {
  appliesTo(source: SourceColumn): boolean
  /** The rest of a sentence that starts with the columns' names. */
  text: string
}

const MAX_LISTED_COLUMNS = 12
const TRAINING_ROWS_CAVEAT =
  'Use it on new rows only. Margin scores each training row as if it were new; here they look more usual than they are.'

function caveatSentences({ preparation, fittedTarget }: Model, columnCaveats: ColumnCaveat[]): string[] {
  const sources = sourceColumns(preparation)
  const sentences = findsOutliers(fittedTarget) ? [TRAINING_ROWS_CAVEAT] : []
  for (const { appliesTo, text } of columnCaveats) {
    const names = sources.filter(appliesTo).map(({ name }) => name)
    if (names.length > 0) sentences.push(`${quotedList(names, MAX_LISTED_COLUMNS)} ${text}.`)
  }
  return sentences
}

/** True for a category with codes such as 007 and 1.10, which a column of numbers would store as 7 and 1.1. */
function hasFragileCodes(source: SourceColumn): boolean {
  const changesAsNumber = (level: string): boolean =>
    Number.isFinite(Number(level)) && String(Number(level)) !== level.trim().replace(/\.0+$/, '')
  return source.type === 'category' && knownLevels(source).some(changesAsNumber)
}

const DATE_EXAMPLES = { dmy: '28/03/2024', mdy: '03/28/2024', ymd: '24/03/28' }

export function sqlCaveats(model: Model): string[] {
  return caveatSentences(model, [
    {
      appliesTo: (source) => source.type === 'number' && source.decimalMark !== ',',
      text: 'must hold numbers, or text such as -1.5, $1,234.50, (12) or 7%. Text that cannot be read counts as missing'
    },
    {
      appliesTo: (source) => source.type === 'number' && source.decimalMark === ',',
      text: 'must hold numbers, or text with a decimal comma, such as -1,5, 1.234,50 € or 7%. The text 1.234 is taken for 1234'
    },
    {
      appliesTo: (source) => source.type === 'date' && !source.dateOrder,
      text: 'must hold dates, or text such as 2024-03-28 14:05. Other text, or a number, counts as missing'
    },
    ...dateOrders.map((order): ColumnCaveat => ({
      appliesTo: (source) => source.type === 'date' && source.dateOrder === order,
      text: `must hold dates, or text such as 2024-03-28 14:05 or, ${dateOrderWords[order]}, ${DATE_EXAMPLES[order]}. Other text, or a number, counts as missing`
    })),
    {
      appliesTo: hasFragileCodes,
      text: 'must hold text: stored as numbers, codes such as 007 become other levels'
    }
  ])
}

/** A 32-bit float holds every whole number up to 2²⁴, and has a relative rounding error of at most 2⁻²⁴. */
const FLOAT_PRECISION = 2 ** 24
/** Rounding errors below this share of a column's spread change a score by less than the solver's tolerance. */
const HARMLESS_ROUNDING = 1e-4

/** True if rounding a column to floats would change predictions, as for large numbers that differ only slightly. */
function losesDigitsAsFloat(source: SourceColumn, { scaling }: Preparation): boolean {
  if (source.type === 'category' || source.type === 'text') return false
  if (source.type === 'date' && !source.hasTime) return false
  const { deciles } = source
  const magnitude = Math.max(Math.abs(deciles[1]), Math.abs(deciles[9]))
  const spread = deciles[9] - deciles[1] || deciles[10] - deciles[0]
  const isExact = magnitude <= FLOAT_PRECISION && deciles.every((value) => Math.fround(value) === value)
  const preparedUnit = scaling === 'none' ? Math.min(1, spread) : spread
  return !isExact && spread > 0 && magnitude / FLOAT_PRECISION > HARMLESS_ROUNDING * preparedUnit
}

export function onnxCaveats(model: Model, wantsDoubles: boolean): string[] {
  const { preparation } = model
  const isForcedToDoubles = !wantsDoubles && needsDoubles(preparation)
  const takesFloats = !wantsDoubles && !isForcedToDoubles
  return caveatSentences(model, [
    {
      appliesTo: (source) => takesFloats && losesDigitsAsFloat(source, preparation),
      text: 'cannot be held in the seven digits of a float, so some predictions will differ from Margin’s. Export it with doubles'
    },
    {
      appliesTo: ({ type }) => isForcedToDoubles && (type === 'number' || type === 'date'),
      text: 'must be given as doubles, because floats are too coarse for this model'
    },
    {
      appliesTo: ({ type }) => type === 'date',
      text: 'must be given as days since 1970-01-01 in UTC, with the time of day as the fraction'
    },
    {
      appliesTo: ({ type }) => type === 'category',
      text: 'must be spelt as in training, or in lower, upper or title case with at most a space on each side. Any other spelling is an unseen level'
    }
  ])
}
