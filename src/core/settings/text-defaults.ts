// Which columns hold free text, and how that is read.
import { isTermKind, type TermKind } from '../features/terms'
import type { Transform } from '../features/transform'
import { isUnspaced, wordsIn } from '../features/words'
import { without } from '../named'
import type { Column, LevelColumn } from '../table/table'
import type { FitSettings } from './settings'

export const usualTerms: TermKind[] = ['words', 'pairs']

const SAMPLED_TEXTS = 300
const SAMPLED_CHARACTERS = 1000
const TEXTS_CHECKED_FOR_SPACES = 100
/** Long texts are prose if a fair share of their tokens are words. */
const LONG_PROSE = { wordsPerText: 10, wordShare: 0.5 }
/** Short texts must be nearly all words, and many of those must start with a small letter. */
const SHORT_PROSE = { wordsPerText: 4, wordShare: 0.85, lowerCaseShare: 0.4 }
/** In a script without capitals, only its length tells a short sentence from a name. */
const CASELESS_PROSE = { wordsPerText: 5.5, caselessShare: 0.5 }

const STARTS_LOWER_CASE = /^\P{L}*\p{Ll}/u
const STARTS_CASELESS = /^\p{Lo}/u

/** A word has a letter, and none of the digits or signs that codes and addresses have. */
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

/** True if the column's texts are more than one word or code each. */
export function hasWords(column: LevelColumn): boolean {
  return (
    column.levels.slice(0, TEXTS_CHECKED_FOR_SPACES).some((level) => level.includes(' ')) || isProse(column)
  )
}

/** Adds the transforms that read these columns as words and word pairs, except for columns that have transforms already. */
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
