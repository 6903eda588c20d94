import { columnFrom } from '#core/features/encode'
import { knownLevels, type SourceColumn } from '#core/features/source-column'
import type { ColumnMatch } from '#core/predict/match-columns'
import type { ReadColumn } from '#core/predict/notes'
import type { Batch } from '#core/table/batch'
import { levelReader } from '#core/table/given-levels'
import { MISSING, type LevelColumn } from '#core/table/table'
import type { Input } from './input'

type ColumnReader = (batch: Batch) => ReadColumn | Promise<ReadColumn>

/** Each batch has a dictionary of its own, so that a column of identifiers cannot fill the memory. */
export function levelsReader(
  { records }: Input,
  place: number,
  name: string,
  known: string[],
  gaps: string[] = []
): (batch: Batch) => LevelColumn {
  const choices = records.choices(place)
  const levelOf = levelReader(known, { ...choices, gaps: [...(choices.gaps ?? []), ...gaps] })
  return ({ rows }) => {
    const levels: string[] = []
    const codeOf = new Map<string, number>()
    const codes = new Int32Array(rows.length)
    for (let row = 0; row < rows.length; row++) {
      const text = rows[row][place]
      let code = codeOf.get(text)
      if (code === undefined) {
        const level = levelOf(text)
        codeOf.set(text, (code = level === null ? MISSING : levels.push(level) - 1))
      }
      codes[row] = code
    }
    return { name, type: 'category', codes, levels }
  }
}

/** Reads a column as the type that it had in training, whatever it looks like here. */
export function sourceReader(input: Input, source: SourceColumn, place: ColumnMatch): ColumnReader {
  if (typeof place !== 'number')
    return ({ rows }) => ({
      column: columnFrom(source, Array(rows.length).fill(null)),
      unreadable: new Map()
    })
  if (source.type === 'category' || source.type === 'text') {
    const known = source.type === 'text' ? [] : knownLevels(source)
    const read = levelsReader(input, place, source.name, known, source.gaps)
    return (batch) => ({ column: read(batch), unreadable: new Map() })
  }
  const parser = input.records.parser(place, source)
  return async (batch) => {
    const { values, unreadable } = await parser.parse(batch)
    return {
      column: { name: source.name, type: 'number', values },
      unreadable: new Map(unreadable.map((row) => [row, batch.rows[row][place]]))
    }
  }
}
