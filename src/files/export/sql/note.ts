// The column that tells which of a row's cells the query could not read.
import {
  knownLevels,
  type LevelSource,
  type SourceColumn,
  type ValueSource
} from '#core/features/source-column'
import { dashes } from '#core/table/dashes'
import { MISSING_MARKERS } from '#core/table/missing-markers'
import { chunked, type Dialect } from './dialect'
import { columnOf, trimmed } from './expressions'
import { levelNumber } from './levels'
import { readValue } from './values'

const MISSING_AMONG_VALUES = [
  '',
  ...dashes,
  '..',
  ':',
  'none',
  'nil',
  'missing',
  'unknown',
  ...MISSING_MARKERS
]

function faultOf(sql: Dialect, source: LevelSource | ValueSource): [test: string, words: string] {
  if (source.type === 'category') {
    const known = [...knownLevels(source), ...(source.levels.includes(null) ? [null] : [])]
    const values = new Map(known.map((level) => [level, 1]))
    return [`${levelNumber(sql, { op: 'level', source, values, otherwise: 0 }, String)} = 0`, 'unseen level']
  }
  const gaps = new Set([...MISSING_AMONG_VALUES, ...(source.gaps ?? [])].map((gap) => gap.toLowerCase()))
  const text = `lower(${trimmed(sql, sql.asText(columnOf(sql, source)))})`
  return [
    `${readValue(sql, source)} IS NULL AND ${text} NOT IN (${Array.from(gaps, sql.text).join(', ')})`,
    `not read as a ${source.type}`
  ]
}

/** In brackets, which keep the expression shallow. */
function joined(texts: string[]): string {
  return texts.length > 24 ? joined(chunked(texts, 24).map(joined)) : `(${texts.join('\n    || ')})`
}

/** As in "income: not read as a number; plan: unseen level", and empty for most rows. */
export function noteOf(sql: Dialect, sources: SourceColumn[]): string {
  const parts = sources
    .filter((source) => source.type !== 'text')
    .map((source) => {
      const [test, words] = faultOf(sql, source)
      return `CASE WHEN ${test} THEN ${sql.text(`; ${source.name}: ${words}`)} ELSE '' END`
    })
  return `substr(${joined(parts)}, 3)`
}
