// Splits a text into words.
import { SYMBOL_RANGES } from './symbols'

/**
 * A word is a run of letters and digits, with accents and inner apostrophes, or one emoji, currency sign, “!” or “?”.
 */
const WORD = new RegExp(
  String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*)*|[${SYMBOL_RANGES}!?]`,
  'gu'
)
/** These scripts put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
/** Longer words are truncated. They are usually links or identifiers, whose endings carry no information. */
const LONGEST_WORD = 40

/** The segmenter is slow to make and to run, so it is used only for scripts without spaces. */
let segmenter: Intl.Segmenter | undefined

export const isUnspaced = (text: string): boolean => UNSPACED.test(text)

/** Splits a run of letters into words if its script has no spaces. Otherwise the run is already one word. */
function segmentRun(run: string): string[] {
  if (!isUnspaced(run)) return [run]
  // The locale is fixed, so that a model splits a text in the same way everywhere.
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' })
  return Array.from(segmenter.segment(run), ({ segment }) => segment)
}

/** Rejoins the Thai and Lao vowel “am”. NFKC splits it in two, and the segmenter then misses the words that have it. */
function withWholeVowels(text: string): string {
  return text.replaceAll('\u0e4d\u0e32', '\u0e33').replaceAll('\u0ecd\u0eb2', '\u0eb3')
}

/**
 * Lists a text's words in their order, in lower case and in one Unicode form. `splitsVowels` is for a model that learnt
 * its words with the vowel “am” in two parts.
 */
export function wordsIn(text: string, splitsVowels = false): string[] {
  const decomposed = text.normalize('NFKC').toLowerCase().replaceAll('’', "'")
  const normalised = splitsVowels ? decomposed : withWholeVowels(decomposed)
  const runs = normalised.match(WORD) ?? []
  const words = isUnspaced(normalised) ? runs.flatMap(segmentRun) : runs
  return words.map((word) => (word.length > LONGEST_WORD ? [...word].slice(0, LONGEST_WORD).join('') : word))
}
