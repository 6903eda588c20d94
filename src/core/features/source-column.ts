// What a model remembers of the user's own columns: enough to read new rows alike, and to tell what is odd in them.
import type { TermKind } from './terms'

export interface ValueSource {
  name: string
  type: 'number' | 'date'
  /** The cells that were chosen or found to be missing in the training file, such as −999. */
  gaps?: string[]
  /** What a dash stood for there, if it had any. */
  dash?: 'zero' | 'missing'
  /** A cell such as >120 is the number 120. Models from before version 3 of the file take it for missing. */
  readsLimits?: boolean
  median: number
  /** The training values' minimum, nine deciles and maximum. */
  deciles: number[]
  gapShare: number
  decimalMark?: '.' | ','
  dateOrder?: 'dmy' | 'mdy' | 'ymd'
  hasTime?: boolean
}

export interface LevelSource extends Pick<ValueSource, 'name' | 'gaps'> {
  type: 'category'
  /** Null is the gap, which is a level like any other. */
  levels: (string | null)[]
  /** The rarest levels, which count as one more. */
  pooled: string[]
  /** The share of the training rows at each of `levelNames`. */
  shares: number[]
}

export interface Vocabulary {
  kind: TermKind
  terms: string[]
  /** How many training rows have each. */
  rows: Int32Array
}

export interface TextSource extends Pick<ValueSource, 'name' | 'gaps'> {
  type: 'text'
  trainingRows: number
  /** In the order of `termKinds`. */
  vocabularies: Vocabulary[]
}

export type SourceColumn = ValueSource | LevelSource | TextSource

export const UNSEEN = -1

export function levelNames({ levels, pooled }: LevelSource): string[] {
  return [...levels.map((level) => level ?? '(gap)'), ...(pooled.length > 0 ? ['(other)'] : [])]
}

export function knownLevels({ levels, pooled }: Pick<LevelSource, 'levels' | 'pooled'>): string[] {
  return [...levels.filter((level) => level !== null), ...pooled]
}

const offsetsBySource = new WeakMap<LevelSource, Map<string | null, number>>()

/** Each level's place among `levelNames`. */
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
