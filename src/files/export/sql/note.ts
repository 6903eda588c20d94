// The column that tells which of a row's cells the query could not read.
import {
  knownLevels,
  type LevelSource,
  type SourceColumn,
  type ValueSource
} from '#core/features/source-column'
import { dashes } from '#core/table/dashes'
import { MISSING_MARKERS } from '#core/table/missing-markers'
import type { Dialect } from './dialect'
import { concatenate, trimmedText } from './expressions'
import { lookUpLevel } from './levels'
import { readValue } from './values'

/** In a column of numbers or dates, these texts clearly mean a missing value, and get no note. */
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
const SEPARATOR = '; '

/** The note reads like "income: not read as a number; plan: unseen level". It is empty for most rows. */
export function noteColumn(sql: Dialect, sources: SourceColumn[]): string {
  const parts = sources
    .filter((source) => source.type !== 'text')
    .filter((source) => sql.parsers !== null || source.type === 'category')
    .map((source) => {
      const test = source.type === 'category' ? isUnseenLevel(sql, source) : isUnreadable(sql, source)
      const fault = source.type === 'category' ? 'unseen level' : `not read as a ${source.type}`
      const note = sql.text(`${SEPARATOR}${source.name}: ${fault}`)
      return `CASE WHEN ${test} THEN ${note} ELSE '' END`
    })
  // Every part starts with the separator, so the first one is cut off.
  return sql.substring(concatenate(sql, ["''", ...parts]), String(SEPARATOR.length + 1))
}

function isUnseenLevel(sql: Dialect, source: LevelSource): string {
  const values = new Map<string | null, number>(knownLevels(source).map((level) => [level, 1]))
  if (source.levels.includes(null)) values.set(null, 1)
  const isKnown = lookUpLevel(sql, { op: 'level', source, values, otherwise: 0 }, String)
  return `${isKnown} = 0`
}

function isUnreadable(sql: Dialect, source: ValueSource): string {
  const markers = [...MISSING_AMONG_VALUES, ...(source.gaps ?? [])].map((marker) => marker.toLowerCase())
  const markerList = Array.from(new Set(markers), sql.text).join(', ')
  const text = `lower(${trimmedText(sql, sql.cell(source))})`
  return `${readValue(sql, source)} IS NULL AND ${text} NOT IN (${markerList})`
}
