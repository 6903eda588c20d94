// A note is a warning about one new row, such as an unseen level, that makes its prediction less reliable.
import { roundingNoiseAt } from '../features/departure'
import {
  levelOffset,
  type LevelSource,
  type SourceColumn,
  type TextSource,
  UNSEEN,
  type ValueSource
} from '../features/source-column'
import { termReader } from '../features/text-feature'
import { findNamed } from '../named'
import { type Column, hasLevels, type LevelColumn } from '../table/table'

export const noteCodes = [
  'unseen',
  'gap',
  'unreadable',
  'far',
  'ragged',
  'undefined',
  'negative',
  'wordless',
  'shifted'
] as const
export type NoteCode = (typeof noteCodes)[number]

/**
 * One note. Rows with the same missing value or unseen level share an object, so its message is formatted
 * only once.
 */
export type Note =
  /**
   * The level did not occur in training. A null `level` is a missing value in a column that had none in
   * training.
   */
  | { code: 'unseen'; source: LevelSource; level: string | null }
  /** A missing value was filled with the training median. */
  | { code: 'gap'; source: ValueSource }
  /** None of the text's words was in the training data. */
  | { code: 'wordless'; source: TextSource }
  /** A formula gives no value, although none of its inputs is missing. */
  | { code: 'undefined'; source: SourceColumn }
  /**
   * The cell could not be parsed. `filled` is true if the median replaced it, and false if only formulas read
   * the column.
   */
  | { code: 'unreadable'; source: ValueSource; text: string; filled: boolean }
  /** The value lies far outside the training range. */
  | { code: 'far'; source: ValueSource; value: number }
  /** Problems with the whole row. See `RowProblems`. */
  | { code: 'ragged' | 'negative' | 'shifted'; source: null }

/** A source column's cells in one batch, read as the type that the model expects. */
export interface ReadColumn {
  column: Column
  /** The text of each cell that could not be parsed, by row. */
  unreadable: Map<number, string>
  /**
   * Set only for a computed column. True if the formula gives no value although none of its inputs is
   * missing.
   */
  isUndefined?(row: number): boolean
}

export interface NoteCount {
  code: NoteCode
  rows: number
  /** The columns that caused the notes, most frequent first. */
  columns: string[]
}

/** A value is far if it lies outside the training range by more than this share of the range's width. */
const FAR_SHARE = 0.5

type Report = (row: number, note: Note) => void

/** Packs the codes of some notes into a bit set, which fits in sixteen bits. */
export function noteBits(notes: { code: NoteCode }[]): number {
  return notes.reduce((bits, { code }) => bits | (1 << noteCodes.indexOf(code)), 0)
}

function noteValues(
  source: ValueSource,
  values: Float64Array,
  unreadable: Map<number, string>,
  report: Report
): void {
  const min = source.deciles[0]
  const max = source.deciles[10]
  const allowance = Math.max(FAR_SHARE * (max - min), roundingNoiseAt(source.median))
  const missingNote: Note = { code: 'gap', source }
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (value >= min - allowance && value <= max + allowance) continue
    const text = unreadable.get(row)
    if (text !== undefined) report(row, { code: 'unreadable', source, text, filled: true })
    else if (Number.isNaN(value)) report(row, missingNote)
    else report(row, { code: 'far', source, value })
  }
}

function noteLevels(source: LevelSource, { codes, levels }: LevelColumn, report: Report): void {
  // A missing cell has the code −1, so a code's note is at `code + 1`.
  const notes = [null, ...levels].map((level): Note | null =>
    levelOffset(source, level) === UNSEEN ? { code: 'unseen', source, level } : null
  )
  for (let row = 0; row < codes.length; row++) {
    const note = notes[codes[row] + 1]
    if (note) report(row, note)
  }
}

function noteTexts(source: TextSource, column: LevelColumn, report: Report): void {
  const visitKnownTerms = termReader(source, column)
  const note: Note = { code: 'wordless', source }
  for (let row = 0; row < column.codes.length; row++) {
    let knownTerms = 0
    visitKnownTerms(row, () => knownTerms++)
    if (knownTerms === 0) report(row, note)
  }
}

function noteColumn(source: SourceColumn, { column, unreadable }: ReadColumn, report: Report): void {
  if (source.type === 'category' && hasLevels(column)) noteLevels(source, column, report)
  else if (source.type === 'text' && hasLevels(column)) noteTexts(source, column, report)
  else if ('deciles' in source && !hasLevels(column)) noteValues(source, column.values, unreadable, report)
}

/** The rows of a batch with a problem that is not specific to one column. */
export interface RowProblems {
  /** Rows with too few or too many cells. */
  ragged: number[]
  /** Rows with a negative prediction, although the target was never negative in training. */
  negative: number[]
  /** Rows with their values in the wrong columns. They get no prediction, and no other note. */
  shifted: number[]
}

/** Finds the notes of each row, and counts them over all the batches. */
export class NoteCounter {
  private readonly tallies = noteCodes.map((code) => ({
    code,
    rows: 0,
    countByColumn: new Map<string, number>()
  }))
  notedRows = 0

  /**
   * `formulaInputs` are the sources that only formulas read. They get no note for a missing or far value,
   * since the note goes to the computed column instead.
   */
  constructor(
    private readonly sources: SourceColumn[],
    private readonly formulaInputs: SourceColumn[] = []
  ) {}

  /** Returns the notes of each row in a batch. `columns` has one column for each source. */
  add(columns: ReadColumn[], rowCount: number, { ragged, negative, shifted }: RowProblems): Note[][] {
    const notes = Array.from({ length: rowCount }, (): Note[] => [])
    const report: Report = (row, note) => {
      if (notes[row][0]?.code === 'shifted') return
      const tally = this.tallies[noteCodes.indexOf(note.code)]
      const { code, source } = note
      if (notes[row].length === 0) this.notedRows++
      if (!notes[row].findLast((earlier) => earlier.code === code)) tally.rows++
      if (source) tally.countByColumn.set(source.name, (tally.countByColumn.get(source.name) ?? 0) + 1)
      notes[row].push(note)
    }
    for (const row of shifted) report(row, { code: 'shifted', source: null })
    for (const row of ragged) report(row, { code: 'ragged', source: null })
    for (const row of negative) report(row, { code: 'negative', source: null })
    this.sources.forEach((source, index) => {
      const { isUndefined } = columns[index]
      const isFormulaInput = findNamed(this.formulaInputs, source.name) !== undefined
      noteColumn(source, columns[index], (row, note) => {
        if (isUndefined?.(row)) report(row, { code: 'undefined', source })
        else if (!isFormulaInput) report(row, note)
        else if (note.code === 'unreadable') report(row, { ...note, filled: false })
        else if (note.code === 'unseen' && note.level !== null) report(row, note)
      })
    })
    return notes
  }

  counts(): NoteCount[] {
    return this.tallies
      .filter(({ rows }) => rows > 0)
      .map(({ code, rows, countByColumn }) => ({
        code,
        rows,
        columns: [...countByColumn].sort((a, b) => b[1] - a[1]).map(([name]) => name)
      }))
  }
}
