// What a model stores about the user's columns, in order to read new rows in the same way and to detect unusual values.
import type { ClockPrecision } from '../table/clock'
import type { TermKind } from './terms'

export interface ValueSource {
  name: string
  type: 'number' | 'date'
  /** The cell texts, such as −999, that meant a missing value in the training file. */
  gaps?: string[]
  /** What a dash meant in the training file. Absent if the column had no dashes. */
  dash?: 'zero' | 'missing'
  /** If true, a cell such as >120 is read as 120. Models from before file version 3 read it as missing. */
  readsLimits?: boolean
  median: number
  /** Eleven values: the training minimum, the nine deciles and the maximum. */
  deciles: number[]
  /** The share of training values that were missing. */
  gapShare: number
  decimalMark?: '.' | ','
  dateOrder?: 'dmy' | 'mdy' | 'ymd'
  hasTime?: boolean
  /** How a time with a zone is read. Absent means UTC. */
  timeZones?: 'local' | 'utc'
  /** Set if the values are hours, which the training file wrote as in 14:30. */
  clock?: ClockPrecision
  /** The training file's notation, with 0 for every digit, if exported SQL cannot read it. */
  rareNotation?: string
}

export interface LevelSource extends Pick<ValueSource, 'name' | 'gaps'> {
  type: 'category'
  /** Null stands for a missing value, which is a level like any other. */
  levels: (string | null)[]
  /** The rarest levels, which are combined into one extra level. */
  pooled: string[]
  /** The share of training rows for each entry of `levelNames`. */
  shares: number[]
}

export interface Vocabulary {
  kind: TermKind
  terms: string[]
  /** The number of training rows that contain each term. */
  rows: Int32Array
  /** How many of those rows are of the positive class. It is set only with the transform “odds”. */
  positiveRows?: Int32Array
}

export interface TextSource extends Pick<ValueSource, 'name' | 'gaps'> {
  type: 'text'
  trainingRows: number
  /** Set if the vocabularies have the Thai or Lao vowel “am” in two parts, as those from before file version 3 do. */
  splitsVowels?: boolean
  /** The positive class's share of the training rows. It is set only with the transform “odds”. */
  positiveShare?: number
  /** The vocabularies are in the order of `termKinds`. */
  vocabularies: Vocabulary[]
}

export type SourceColumn = ValueSource | LevelSource | TextSource

/** The offset of a level that did not occur in training. */
export const UNSEEN = -1

/** Names each level for a reader, with one more name for all the pooled levels. */
export function levelNames({ levels, pooled }: LevelSource): string[] {
  const names = levels.map((level) => level ?? '(missing)')
  if (pooled.length > 0) names.push('(other)')
  return names
}

export function knownLevels({ levels, pooled }: Pick<LevelSource, 'levels' | 'pooled'>): string[] {
  return [...levels.filter((level) => level !== null), ...pooled]
}

const offsetsBySource = new WeakMap<LevelSource, Map<string | null, number>>()

/** Maps each level to its index in `levelNames`. */
export function offsetsOf(source: LevelSource): Map<string | null, number> {
  let offsets = offsetsBySource.get(source)
  if (!offsets) {
    offsets = new Map(source.levels.map((name, offset) => [name, offset]))
    for (const name of source.pooled) offsets.set(name, source.levels.length)
    offsetsBySource.set(source, offsets)
  }
  return offsets
}

export function levelOffset(source: LevelSource, level: string | null): number {
  return offsetsOf(source).get(level) ?? UNSEEN
}

/** What is needed to write one of a column's values. */
export type ValueNotation = Pick<SourceColumn, 'name' | 'type'> & Pick<ValueSource, 'hasTime' | 'clock'>

export function notationOf(source: SourceColumn): ValueNotation {
  const { name, type } = source
  return 'deciles' in source ? { name, type, hasTime: source.hasTime, clock: source.clock } : { name, type }
}
