// Which columns hold free text, and how that is read.
import { isTermKind, type TermKind } from '../features/terms'
import type { Transform } from '../features/transform'
import { isUnspaced, wordsIn } from '../features/words'
import { without } from '../named'
import type { Column, LevelColumn } from '../table/table'
import type { FitSettings } from './settings'

const JUDGED_TEXTS = 300
export const usualTerms: TermKind[] = ['words', 'pairs']

/**
 * Sentences, and not names, addresses or codes: several words to a text, few of them with digits, and either many
 * or mostly without a capital.
 */
export function isProse(column: Column): boolean {
  if (column.type !== 'text' || column.identifier) return false
  const stride = Math.ceil(column.levels.length / JUDGED_TEXTS)
  const texts = column.levels.filter((_, at) => at % stride === 0).map((text) => text.slice(0, 1000))
  const pieces = texts.flatMap((text) => (isUnspaced(text) ? wordsIn(text) : text.split(/\s+/)))
  const words = pieces.filter((piece) => /\p{L}/u.test(piece) && !/[\p{N}@/_=]/u.test(piece))
  const share = (pattern: RegExp): number => words.filter((word) => pattern.test(word)).length / words.length
  const length = words.length / texts.length
  const plain = words.length / pieces.length
  if (length >= 10) return plain >= 0.5
  // In a script without capitals, only its length tells a sentence from a name.
  return (
    plain >= 0.85 &&
    ((length >= 4 && share(/^\P{L}*\p{Ll}/u) >= 0.4) || (length >= 5.5 && share(/^\p{Lo}/u) >= 0.5))
  )
}

/** Whether its texts are more than one word or code each. */
export function hasWords(column: LevelColumn): boolean {
  return column.levels.slice(0, 100).some((level) => level.includes(' ')) || isProse(column)
}

/** Has these columns read as words and word pairs, unless they have transforms already. */
export function withWords(transforms: Transform[], columns: string[]): Transform[] {
  const bare = without(
    columns,
    transforms.map(({ column }) => column)
  )
  return [...transforms, ...bare.flatMap((column) => usualTerms.map((kind) => ({ column, kind })))]
}

/** The features that are read as free text. */
export function textFeatures({
  features,
  transforms
}: Pick<FitSettings, 'features' | 'transforms'>): string[] {
  const texts = new Set(transforms.filter(({ kind }) => isTermKind(kind)).map(({ column }) => column))
  return features.filter((name) => texts.has(name))
}
