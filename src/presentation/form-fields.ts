// The fields of the form in which one row is typed, for the window and for the page that scores rows.
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import { listed } from '#core/phrases'
import { formatRange, formatValue } from './predictions'

const MAX_HINTED_LEVELS = 4
/** Enough digits to show a median in full, while hiding the rounding error from averaging two values. */
const MEDIAN_DIGITS = 10

export interface FormField {
  name: string
  /** The median, or the commonest level. */
  typical: string
  /** The known levels of a category column. Null for other types. */
  levels: string[] | null
  /** Describes the training values: the minimum and maximum, or some levels. */
  hint: string
  isText?: boolean
}

export function formField(source: SourceColumn): FormField {
  const { name } = source
  if (source.type === 'text') return { name, levels: null, typical: '', hint: 'Free text', isText: true }
  if (source.type === 'category') {
    const levels = knownLevels(source)
    const shares = source.shares.slice(0, source.levels.length)
    const commonest = source.levels[shares.indexOf(Math.max(...shares))] ?? ''
    return {
      name,
      levels,
      typical: commonest,
      hint: listed(levels.slice(0, MAX_HINTED_LEVELS), levels.length)
    }
  }
  const median =
    source.type === 'date'
      ? formatValue(source, source.median)
      : String(Number(source.median.toPrecision(MEDIAN_DIGITS)))
  // The form's fields are read with the training file's decimal mark, so they are written with it too.
  const typical = source.decimalMark === ',' ? median.replace('.', ',') : median
  return { name, levels: null, typical, hint: formatRange(source) }
}
