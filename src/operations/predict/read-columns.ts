import { columnFrom } from '#core/features/encode'
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import type { ColumnMatch } from '#core/predict/match-columns'
import type { ReadColumn } from '#core/predict/notes'
import type { Batch } from '#core/table/batch'
import { levelReader } from '#core/table/match-levels'
import { MISSING, type LevelColumn } from '#core/table/table'
import type { Input } from './input'

export type ColumnReader = (batch: Batch) => ReadColumn | Promise<ReadColumn>

/** What the model stores about a column of levels. */
interface TrainingLevels {
  name: string
  knownLevels: string[]
  /** The texts that meant a missing value in the training file. */
  missingMarkers?: string[]
}

/**
 * Returns a function that reads one column of each batch as levels. Each batch gets a dictionary of its own, so
 * that a column of identifiers cannot fill the memory.
 */
export function levelsReader(
  { records }: Input,
  columnIndex: number,
  { name, knownLevels, missingMarkers = [] }: TrainingLevels
): (batch: Batch) => LevelColumn {
  const choices = records.choices(columnIndex)
  const levelOf = levelReader(knownLevels, { ...choices, gaps: [...(choices.gaps ?? []), ...missingMarkers] })
  return ({ rows }) => {
    const levels: string[] = []
    const codeOf = new Map<string, number>()
    const codes = new Int32Array(rows.length)
    for (let row = 0; row < rows.length; row++) {
      const text = rows[row][columnIndex]
      let code = codeOf.get(text)
      if (code === undefined) {
        const level = levelOf(text)
        code = level === null ? MISSING : levels.length
        if (level !== null) levels.push(level)
        codeOf.set(text, code)
      }
      codes[row] = code
    }
    return { name, type: 'category', codes, levels }
  }
}

/** Reads a column as the type that it had in training, regardless of its contents in this file. */
export function sourceReader(input: Input, source: SourceColumn, columnIndex: ColumnMatch): ColumnReader {
  // The user chose to omit this column, so it is missing in every row.
  if (typeof columnIndex !== 'number')
    return ({ rows }) => ({
      column: columnFrom(source, Array(rows.length).fill(null)),
      unreadable: new Map()
    })
  if (source.type === 'category' || source.type === 'text') {
    const read = levelsReader(input, columnIndex, {
      name: source.name,
      knownLevels: source.type === 'text' ? [] : knownLevels(source),
      missingMarkers: source.gaps
    })
    return (batch) => ({ column: read(batch), unreadable: new Map() })
  }
  const parser = input.records.parser(columnIndex, source)
  return async (batch) => {
    const { values, unreadable } = await parser.parse(batch)
    return {
      column: { name: source.name, type: 'number', values },
      unreadable: new Map(unreadable.map((row) => [row, batch.rows[row][columnIndex]]))
    }
  }
}
