// Tests whether a column of free text predicts the target.
import { wordsIn } from '../features/words'
import { meanAndDeviation } from '../numeric/statistics'
import type { LevelColumn } from '../table/table'
import type { TrainingSample } from './training-sample'

const MAX_TEXTS = 3000
const MAX_TEXT_LENGTH = 1000
const MIN_TEXTS_WITH_WORD = 5
/** The z-score at which a single word is enough evidence. It is high because thousands of words are tested. */
const STRONG_Z_SCORE = 4.5
/** Words above this z-score are "notable". About 1 word in 80 reaches it by chance, so many are needed as evidence. */
const NOTABLE_Z_SCORE = 2.5
/** The number of notable words must exceed `CHANCE_WORDS` plus this share of all words. */
const CHANCE_SHARE = 0.02
const CHANCE_WORDS = 3

/** For each word that occurs in several texts, returns the positions of those texts in `rows`. */
function positionsOfFrequentWords({ codes, levels }: LevelColumn, rows: Int32Array): number[][] {
  const stride = Math.ceil(rows.length / MAX_TEXTS)
  const positionsByWord = new Map<string, number[]>()
  for (let position = 0; position < rows.length; position += stride) {
    const text = levels[codes[rows[position]]] ?? ''
    for (const word of new Set(wordsIn(text.slice(0, MAX_TEXT_LENGTH)))) {
      const positions = positionsByWord.get(word) ?? []
      positions.push(position)
      positionsByWord.set(word, positions)
    }
  }
  return [...positionsByWord.values()].filter(({ length }) => length >= MIN_TEXTS_WITH_WORD)
}

/** True if the target clearly differs between texts with and without certain words. */
export function wordsPredictTarget(column: LevelColumn, { rows, targetSeries }: TrainingSample): boolean {
  const words = positionsOfFrequentWords(column, rows)
  const zScores = targetSeries.flatMap((values) => {
    const { mean, deviation } = meanAndDeviation(values)
    return words.map((positions) => {
      const total = Math.abs(positions.reduce((sum, at) => sum + values[at] - mean, 0))
      // Subtract the largest single deviation, so that a few rows of a rare class do not count as evidence.
      const largest = positions.reduce((most, at) => Math.max(most, Math.abs(values[at] - mean)), 0)
      return (total - largest) / (deviation * Math.sqrt(positions.length))
    })
  })
  if (zScores.some((zScore) => zScore > STRONG_Z_SCORE)) return true
  const notableCount = zScores.filter((zScore) => zScore > NOTABLE_Z_SCORE).length
  return notableCount > CHANCE_WORDS + CHANCE_SHARE * zScores.length
}
