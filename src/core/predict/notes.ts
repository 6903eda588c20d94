import { formatNumber } from '#presentation/numbers'
import type { CategoryFeature } from '../features/category-feature'
import type { Feature } from '../features/preparation'
import { levelOffset } from '../features/source-column'
import type { ValueFeature } from '../features/value-feature'
import { counted, formatCount, quotedList } from '../phrases'
import { type Column, formatDate, GAP, hasLevels, type LevelColumn, type ValueColumn } from '../table/table'

export const noteKinds = ['unseen', 'gap', 'unreadable', 'far', 'ragged'] as const
export type NoteKind = (typeof noteKinds)[number]

/** As in "3 rows with an unseen level". */
export const noteKindNames: Record<NoteKind, string> = {
  unseen: 'an unseen level',
  gap: 'a filled gap',
  unreadable: 'an unreadable value',
  far: 'a value far outside the training range',
  ragged: 'too few or too many cells'
}

/** A feature's cells in one batch, read as the model's type. */
export interface ReadColumn {
  column: Column
  /** The text of each cell that is neither a value nor a gap, by row. */
  unreadable: Map<number, string>
}

export interface RowNotes {
  texts: string[]
  /** For each row, one bit for each of `noteKinds`. */
  kinds: Uint8Array
}

export interface NoteCount {
  kind: NoteKind
  rows: number
  /** Where it was found, the commonest first. */
  columns: string[]
}

const MOST_NOTES_IN_A_ROW = 8
const LONGEST_QUOTE = 60
/** "Far" is beyond the training range by more than this share of its width. */
const FAR = 0.5

type Report = (row: number, kind: NoteKind, text: string) => void

export function noteBit(kind: NoteKind): number {
  return 1 << noteKinds.indexOf(kind)
}

export function formatValue({ type, hasTime }: ValueFeature, value: number): string {
  return type === 'date' ? formatDate(value, hasTime ?? false) : formatNumber(value, 6)
}

function quote(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()]
  return `“${characters.slice(0, LONGEST_QUOTE).join('')}${characters.length > LONGEST_QUOTE ? '…' : ''}”`
}

function noteValues(
  feature: ValueFeature,
  { values }: ValueColumn,
  unreadable: Map<number, string>,
  report: Report
): void {
  const [lowest, highest] = [feature.deciles[0], feature.deciles[10]]
  const slack = FAR * (highest - lowest)
  const filled = `filled with ${formatValue(feature, feature.median)}`
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    if (value >= lowest - slack && value <= highest + slack) continue
    const text = unreadable.get(row)
    if (text !== undefined) report(row, 'unreadable', `${quote(text)} is not a ${feature.type}, ${filled}`)
    else if (Number.isNaN(value)) report(row, 'gap', `gap, ${filled}`)
    else {
      const range = `${formatValue(feature, lowest)} to ${formatValue(feature, highest)}`
      report(row, 'far', `${formatValue(feature, value)} is far outside the training range (${range})`)
    }
  }
}

function noteLevels(feature: CategoryFeature, { codes, levels }: LevelColumn, report: Report): void {
  const unseen = levels.map((level) =>
    levelOffset(feature, level) < 0 ? `unseen level ${quote(level)}` : null
  )
  const gap = levelOffset(feature, null) < 0 ? 'gap, where training had none' : null
  for (let row = 0; row < codes.length; row++) {
    const text = codes[row] === GAP ? gap : unseen[codes[row]]
    if (text !== null) report(row, 'unseen', text)
  }
}

/** Says what is odd in each row, and keeps count over all the batches. */
export class NoteKeeper {
  private readonly tallies = new Map(
    noteKinds.map((kind) => [kind, { rows: 0, cells: new Map<string, number>() }])
  )
  notedRows = 0

  constructor(private readonly features: Feature[]) {}

  note(columns: ReadColumn[], rowCount: number, ragged: number[]): RowNotes {
    const notes = { texts: Array<string>(rowCount).fill(''), kinds: new Uint8Array(rowCount) }
    const counts = new Int32Array(rowCount)
    const add = (row: number, kind: NoteKind, text: string, column?: string): void => {
      const tally = this.tallies.get(kind)
      if (tally && !(notes.kinds[row] & noteBit(kind))) tally.rows++
      if (column !== undefined) tally?.cells.set(column, (tally.cells.get(column) ?? 0) + 1)
      notes.kinds[row] |= noteBit(kind)
      if (++counts[row] <= MOST_NOTES_IN_A_ROW) notes.texts[row] += counts[row] > 1 ? `; ${text}` : text
    }
    for (const row of ragged)
      add(row, 'ragged', 'the row has too few or too many cells, so its values may be out of place')
    this.features.forEach((feature, index) => {
      const { column, unreadable } = columns[index]
      const report: Report = (row, kind, text) => add(row, kind, `${feature.name}: ${text}`, feature.name)
      if (feature.type === 'category' && hasLevels(column)) noteLevels(feature, column, report)
      else if (feature.type !== 'category' && !hasLevels(column))
        noteValues(feature, column, unreadable, report)
    })
    counts.forEach((count, row) => {
      if (count > 0) this.notedRows++
      if (count > MOST_NOTES_IN_A_ROW)
        notes.texts[row] += `; and ${formatCount(count - MOST_NOTES_IN_A_ROW)} more`
    })
    return notes
  }

  counts(): NoteCount[] {
    return [...this.tallies]
      .filter(([, { rows }]) => rows > 0)
      .map(([kind, { rows, cells }]) => ({
        kind,
        rows,
        columns: [...cells].sort((a, b) => b[1] - a[1]).map(([name]) => name)
      }))
  }
}

/** "3 rows with an unseen level, in “island”". */
export function describeNoteCount({ kind, rows, columns }: NoteCount): string {
  return `${counted(rows, 'row')} with ${noteKindNames[kind]}${columns.length > 0 ? `, in ${quotedList(columns, 3)}` : ''}`
}
