// What a model remembers of the user's own columns: enough to read new rows alike, and to tell what is odd in them.
import type { TermKind } from './terms'

export interface ValueSource {
  name: string
  type: 'number' | 'date'
  /** These cells, such as −999, marked a missing value in the training file. */
  gaps?: string[]
  /** A dash stood for this in the training file, if that had any. */
  dash?: 'zero' | 'missing'
  /** A cell such as >120 is the number 120. Models from before version 3 of the file take it for missing. */
  readsLimits?: boolean
  median: number
  /** These are the training values' minimum, nine deciles and maximum. */
  deciles: number[]
  /** This share of the training values was missing. */
  gapShare: number
  decimalMark?: '.' | ','
  dateOrder?: 'dmy' | 'mdy' | 'ymd'
  hasTime?: boolean
}

export interface LevelSource extends Pick<ValueSource, 'name' | 'gaps'> {
  type: 'category'
  /** Null stands for a missing value, which is a level like any other. */
  levels: (string | null)[]
  /** These rarest levels together count as one more level. */
  pooled: string[]
  /** Each of `levelNames` has this share of the training rows. */
  shares: number[]
}

export interface Vocabulary {
  kind: TermKind
  terms: string[]
  /** Each term occurs in this many training rows. */
  rows: Int32Array
}

export interface TextSource extends Pick<ValueSource, 'name' | 'gaps'> {
  type: 'text'
  trainingRows: number
  /** The vocabularies are in the order of `termKinds`. */
  vocabularies: Vocabulary[]
}

export type SourceColumn = ValueSource | LevelSource | TextSource

/** This is the offset of a level that training never saw. */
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
