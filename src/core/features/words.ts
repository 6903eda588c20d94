/** A word is a run of letters and digits, with accents and inner apostrophes, or one emoji, currency sign, “!” or “?”. */
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*)*|[\p{Extended_Pictographic}\p{Sc}!?]/gu
/** These scripts put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
/** Anything longer is a link or a code, and its end tells nothing more. */
const LONGEST_WORD = 40

/** The locale is fixed, so that a model reads a text alike everywhere. It is too slow to use on every script. */
const segmenter = new Intl.Segmenter('en', { granularity: 'word' })

export const isUnspaced = (text: string): boolean => UNSPACED.test(text)

/** Splits a run in a script without spaces into its words. Any other run is one word already. */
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
