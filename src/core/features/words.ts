// Splits a text into words.

/** A word is a run of letters and digits, with accents and inner apostrophes, or one emoji, currency sign, “!” or “?”. */
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*)*|[\p{Extended_Pictographic}\p{Sc}!?]/gu
/** These scripts put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
/** Longer words are truncated. They are usually links or identifiers, whose endings carry no information. */
const LONGEST_WORD = 40

/**
 * The locale is fixed, so that a model splits a text in the same way everywhere. The segmenter is slow, so it is used
 * only for scripts without spaces.
 */
const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

export const isUnspaced = (text: string): boolean => UNSPACED.test(text)

/** Splits a run of letters into words if its script has no spaces. Otherwise the run is already one word. */
function segmentRun(run: string): string[] {
  return isUnspaced(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : [run]
}

/** Lists a text's words in their order, in lower case and in one Unicode form. */
export function wordsIn(text: string): string[] {
  const normalised = text.normalize('NFKC').toLowerCase().replaceAll('’', "'")
  const runs = normalised.match(WORD) ?? []
  const words = isUnspaced(normalised) ? runs.flatMap(segmentRun) : runs
  return words.map((word) => (word.length > LONGEST_WORD ? [...word].slice(0, LONGEST_WORD).join('') : word))
}
