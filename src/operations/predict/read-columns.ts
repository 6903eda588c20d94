import type { Feature } from '#core/features/preparation'
import type { ColumnMatch } from '#core/predict/match-columns'
import type { ReadColumn } from '#core/predict/notes'
import type { Batch } from '#core/table/batch'
import { type GivenType, levelReader } from '#core/table/given-type'
import { choicesFor } from '#core/table/read-options'
import { GAP } from '#core/table/table'
import type { Input } from './input'

export type ColumnReader = (batch: Batch) => ReadColumn | Promise<ReadColumn>

export function valuesReader(
  { records }: Input,
  place: number,
  name: string,
  given: GivenType
): ColumnReader {
  const parser = records.parser(place, given)
  return async (batch) => {
    const { values, unreadable } = await parser.parse(batch)
    return {
      column: { name, type: 'number', values },
      unreadable: new Map(unreadable.map((row) => [row, batch.rows[row][place]]))
    }
  }
}

/** Each batch has a dictionary of its own, so that a column of identifiers cannot fill the memory. */
export function levelsReader(
  { records, options }: Input,
  place: number,
  name: string,
  known: string[],
  gaps: string[] = []
): ColumnReader {
  const choices = choicesFor(options, records.names[place])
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
        codeOf.set(text, (code = level === null ? GAP : levels.push(level) - 1))
      }
      codes[row] = code
    }
    return { column: { name, type: 'category', codes, levels }, unreadable: new Map() }
  }
}

function gapsReader({ name, type }: Feature): ColumnReader {
  return ({ rows }) => ({
    column:
      type === 'category'
        ? { name, type, codes: new Int32Array(rows.length).fill(GAP), levels: [] }
        : { name, type: 'number', values: new Float64Array(rows.length).fill(NaN) },
    unreadable: new Map()
  })
}

/** Reads a column as the type that it had in training, whatever it looks like here. */
export function featureReader(input: Input, feature: Feature, place: ColumnMatch): ColumnReader {
  if (typeof place !== 'number') return gapsReader(feature)
  if (feature.type !== 'category') return valuesReader(input, place, feature.name, feature)
  const known = [...feature.levels.filter((level) => level !== null), ...feature.pooled]
  return levelsReader(input, place, feature.name, known, feature.gaps)
}
