// Detects columns of free text, and gives them their default transforms.
import { isTermKind, type TermKind } from '../features/terms'
import type { Transform } from '../features/transform'
import { isUnspaced, wordsIn } from '../features/words'
import { without } from '../named'
import type { Column, LevelColumn } from '../table/table'
import type { FitSettings } from './settings'

/** The kinds of terms that free text is split into by default: words and word pairs. */
export const usualTerms: TermKind[] = ['words', 'pairs']

const SAMPLED_TEXTS = 300
const SAMPLED_CHARACTERS = 1000
const TEXTS_CHECKED_FOR_SPACES = 100
/** Long texts count as prose if at least `wordShare` of their tokens are words. */
const LONG_PROSE = { wordsPerText: 10, wordShare: 0.5 }
/** Short texts count as prose if nearly all their tokens are words, and many of the words start in lower case. */
const SHORT_PROSE = { wordsPerText: 4, wordShare: 0.85, lowerCaseShare: 0.4 }
/** In a script without capital letters, a short sentence can be distinguished from a name only by its length. */
const CASELESS_PROSE = { wordsPerText: 5.5, caselessShare: 0.5 }

const STARTS_LOWER_CASE = /^\P{L}*\p{Ll}/u
const STARTS_CASELESS = /^\p{Lo}/u

/** True if the token has a letter, and none of the digits or symbols that are typical of codes and addresses. */
function isWord(token: string): boolean {
  return /\p{L}/u.test(token) && !/[\p{N}@/_=]/u.test(token)
}

/** True for a column of sentences, as opposed to names, addresses or codes. */
export function isProse(column: Column): boolean {
  if (column.type !== 'text' || column.identifier) return false
  const stride = Math.ceil(column.levels.length / SAMPLED_TEXTS)
  const texts = column.levels
    .filter((_, index) => index % stride === 0)
    .map((text) => text.slice(0, SAMPLED_CHARACTERS))
  const tokens = texts.flatMap((text) => (isUnspaced(text) ? wordsIn(text) : text.split(/\s+/)))
  const words = tokens.filter(isWord)
  const wordsPerText = words.length / texts.length
  const wordShare = words.length / tokens.length
  if (wordsPerText >= LONG_PROSE.wordsPerText) return wordShare >= LONG_PROSE.wordShare
  if (wordShare < SHORT_PROSE.wordShare) return false

  const shareThat = (pattern: RegExp): number =>
    words.filter((word) => pattern.test(word)).length / words.length
  if (wordsPerText >= SHORT_PROSE.wordsPerText && shareThat(STARTS_LOWER_CASE) >= SHORT_PROSE.lowerCaseShare)
    return true
  return (
    wordsPerText >= CASELESS_PROSE.wordsPerText && shareThat(STARTS_CASELESS) >= CASELESS_PROSE.caselessShare
  )
}

/** True if the column is prose, or any of its first texts contains a space. */
export function hasWords(column: LevelColumn): boolean {
  return (
    column.levels.slice(0, TEXTS_CHECKED_FOR_SPACES).some((level) => level.includes(' ')) || isProse(column)
  )
}

/**
 * Adds the transforms that read these columns as words and word pairs, except for columns that have transforms already.
 */
export function withWords(transforms: Transform[], columns: string[]): Transform[] {
  const transformed = transforms.map(({ column }) => column)
  const added = without(columns, transformed).flatMap((column) =>
    usualTerms.map((kind) => ({ column, kind }))
  )
  return [...transforms, ...added]
}

/** The features that are read as free text. */
export function textFeatures({
  features,
  transforms
}: Pick<FitSettings, 'features' | 'transforms'>): string[] {
  const texts = new Set(transforms.filter(({ kind }) => isTermKind(kind)).map(({ column }) => column))
  return features.filter((name) => texts.has(name))
}
