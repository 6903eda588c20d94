import { counted } from '#core/phrases'
import { Occurrences } from '#core/table/occurrences'
import type { ReadOptions, ReadRemedy, ReadWarning } from '#core/table/read-options'
import { limits } from '../bytes/limits'

/** How to treat a row with too many cells: cut off the extra cells, keep it but mark it as shifted, or drop it. */
export type LongRowTreatment = 'cut' | 'mark' | 'drop'

const TREATMENT_WORDS: Record<LongRowTreatment, string> = {
  cut: 'cut short',
  mark: 'not scored',
  drop: 'left out'
}

/** The number of consecutive long rows at the end of a file that suggests an added column. */
const MIN_ROWS_FOR_ADDED_COLUMN = 3

/** The rows that one pass skipped, padded or cut, and the warnings that say so. */
export class OddRows {
  readonly empty = new Occurrences()
  readonly notes = new Occurrences()
  readonly totals = new Occurrences()
  readonly short = new Occurrences()
  private readonly long = new Occurrences()
  /** The number of long rows since the last row that was not long. */
  private consecutiveLongRows = 0
  private maxCellCount = 0

  constructor(
    private readonly width: number,
    private readonly longRowTreatment: LongRowTreatment
  ) {}

  addLong(line: number, cellCount: number): void {
    this.long.add(line)
    this.consecutiveLongRows++
    this.maxCellCount = Math.max(this.maxCellCount, cellCount)
  }

  endRunOfLongRows(): void {
    this.consecutiveLongRows = 0
  }

  warnings(): ReadWarning[] {
    const { empty, notes, totals, short } = this
    return [
      ...this.longRowWarnings(),
      ...short.warnIfAny(
        'short-rows',
        `${rowsWere(short)} short of the table’s ${counted(this.width, 'column')}, so the last cells are missing: ${short.lineList}.`
      ),
      ...totals.warnIfAny(
        'totals-row',
        `${rowsWere(totals)} left out as a summary of the other rows: ${totals.cellList}.`,
        keepRemedy(totals, { keepTotals: true })
      ),
      ...notes.warnIfAny(
        'skipped-notes',
        `${rowsWere(notes, 'line')} skipped as notes or headings: ${notes.cellList}.`,
        keepRemedy(notes, { keepNotes: true }, ' as data')
      ),
      ...empty.warnIfAny(
        'empty-rows',
        `${rowsWere(empty, 'empty row')} skipped: ${empty.lineList}.`,
        keepRemedy(empty, { keepEmptyRows: true })
      )
    ]
  }

  private longRowWarnings(): ReadWarning[] {
    const { long, maxCellCount } = this
    const columns = counted(this.width, 'column')
    const whatHappened = `${rowsWere(long)} ${TREATMENT_WORDS[this.longRowTreatment]}`
    const seemsAdded = long.count >= MIN_ROWS_FOR_ADDED_COLUMN && this.consecutiveLongRows === long.count
    if (seemsAdded && maxCellCount <= limits.columns)
      return long.warnIfAny(
        'long-rows',
        `From line ${long.examples[0].line} on, the rows have more cells than the table’s ${columns}, as if a column was added there. ${whatHappened}.`,
        { label: 'Read the extra cells as columns', change: { width: maxCellCount } }
      )
    if (this.longRowTreatment === 'cut')
      return long.warnIfAny(
        'long-rows',
        `${rowsWere(long)} cut to the table’s ${columns}, and may have values out of place: ${long.lineList}.`
      )
    return long.warnIfAny(
      'long-rows',
      `${whatHappened} for having more cells than the table’s ${columns}: ${long.lineList}. A separator within a value needs quotes around that value.`,
      keepRemedy(long, { keepLongRows: true }, ', without the extra cells')
    )
  }
}

/** Returns "1 row was" or "3 rows were". */
function rowsWere({ count }: Occurrences, noun = 'row'): string {
  return `${counted(count, noun)} ${count === 1 ? 'was' : 'were'}`
}

function keepRemedy({ count }: Occurrences, change: ReadOptions, ending = ''): ReadRemedy {
  return { label: `Keep ${count === 1 ? 'it' : 'them'}${ending}`, change }
}
