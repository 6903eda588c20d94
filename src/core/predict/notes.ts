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

/** Something odd in a new row. Rows with the same gap or level share one object. */
export type Note =
  | { code: 'unseen'; source: LevelSource; level: string | null }
  | { code: 'gap'; source: ValueSource }
  | { code: 'wordless'; source: TextSource }
  /** A formula gives no value, although the row has all that it reads. */
  | { code: 'undefined'; source: SourceColumn }
  /** A column that only formulas read is not `filled`. */
  | { code: 'unreadable'; source: ValueSource; text: string; filled: boolean }
  | { code: 'far'; source: ValueSource; value: number }
  | { code: 'ragged' | 'negative' | 'shifted'; source: null }

/** A source column's cells in one batch, read as the model's type. */
export interface ReadColumn {
  column: Column
  /** The text of each cell that is neither a value nor a gap, by row. */
  unreadable: Map<number, string>
  /** Of a computed column: whether a gap in this row is the formula's own doing. */
  isUndefined?(row: number): boolean
}

export interface NoteCount {
  code: NoteCode
  rows: number
  /** Where it was found, the commonest first. */
  columns: string[]
}

/** "Far" is beyond the training range by more than this share of its width. */
const FAR = 0.5

type Report = (row: number, note: Note) => void

/** A set of codes in sixteen bits. */
export function noteBits(notes: { code: NoteCode }[]): number {
  return notes.reduce((bits, { code }) => bits | (1 << noteCodes.indexOf(code)), 0)
}

function noteValues(
  source: ValueSource,
  values: Float64Array,
  texts: Map<number, string>,
  report: Report
): void {
  const lowest = source.deciles[0]
  const highest = source.deciles[10]
  const slack = Math.max(FAR * (highest - lowest), roundingNoiseAt(source.median))
  const gap: Note = { code: 'gap', source }
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (value >= lowest - slack && value <= highest + slack) continue
    const text = texts.get(row)
    if (text !== undefined) report(row, { code: 'unreadable', source, text, filled: true })
    else report(row, Number.isNaN(value) ? gap : { code: 'far', source, value })
  }
}

function noteLevels(source: LevelSource, { codes, levels }: LevelColumn, report: Report): void {
  const notes = [null, ...levels].map((level): Note | null =>
    levelOffset(source, level) === UNSEEN ? { code: 'unseen', source, level } : null
  )
  for (let row = 0; row < codes.length; row++) {
    const note = notes[codes[row] + 1]
    if (note) report(row, note)
  }
}

function noteTexts(source: TextSource, column: LevelColumn, report: Report): void {
  const [read, note]: [ReturnType<typeof termReader>, Note] = [
    termReader(source, column),
    { code: 'wordless', source }
  ]
  for (let row = 0; row < column.codes.length; row++) {
    let known = 0
    read(row, () => known++)
    if (known === 0) report(row, note)
  }
}

/** The rows of a batch, by their index, that are odd as a whole. */
export interface OddRows {
  ragged: number[]
  negative: number[]
  /** These get no prediction, and no other note. */
  shifted: number[]
}

/** Finds what is odd in each row, and keeps count over all the batches. */
export class NoteCounter {
  private readonly tallies = noteCodes.map((code) => ({ code, rows: 0, cells: new Map<string, number>() }))
  notedRows = 0

  /** `inputs` are the sources that only formulas read. Their gaps and ranges show in the computed columns. */
  constructor(
    private readonly sources: SourceColumn[],
    private readonly inputs: SourceColumn[] = []
  ) {}

  /** Gives each row's notes. */
  add(columns: ReadColumn[], rowCount: number, { ragged, negative, shifted }: OddRows): Note[][] {
    const notes = Array.from({ length: rowCount }, (): Note[] => [])
    const report: Report = (row, note) => {
      if (notes[row][0]?.code === 'shifted') return
      const tally = this.tallies[noteCodes.indexOf(note.code)]
      const { code, source } = note
      if (notes[row].length === 0) this.notedRows++
      if (!notes[row].findLast((earlier) => earlier.code === code)) tally.rows++
      if (source) tally.cells.set(source.name, (tally.cells.get(source.name) ?? 0) + 1)
      notes[row].push(note)
    }
    for (const row of shifted) report(row, { code: 'shifted', source: null })
    for (const row of ragged) report(row, { code: 'ragged', source: null })
    for (const row of negative) report(row, { code: 'negative', source: null })
    this.sources.forEach((source, index) => {
      const { column, unreadable, isUndefined } = columns[index]
      const reportOwn: Report = (row, note) => {
        if (isUndefined?.(row)) report(row, { code: 'undefined', source })
        else if (!findNamed(this.inputs, source.name)) report(row, note)
        else if (note.code === 'unreadable') report(row, { ...note, filled: false })
        else if (note.code === 'unseen' && note.level !== null) report(row, note)
      }
      if (source.type === 'category' && hasLevels(column)) noteLevels(source, column, reportOwn)
      else if (source.type === 'text' && hasLevels(column)) noteTexts(source, column, reportOwn)
      else if ('deciles' in source && !hasLevels(column))
        noteValues(source, column.values, unreadable, reportOwn)
    })
    return notes
  }

  counts(): NoteCount[] {
    return this.tallies
      .filter(({ rows }) => rows > 0)
      .map(({ code, rows, cells }) => ({
        code,
        rows,
        columns: [...cells].sort((a, b) => b[1] - a[1]).map(([name]) => name)
      }))
  }
}
