// Whether a column of free text is worth using.
import { wordsIn } from '../features/words'
import { meanAndDeviation } from '../numeric/statistics'
import type { LevelColumn } from '../table/table'
import type { TrainingSample } from './training-sample'

const MAX_TEXTS = 3000
const LONGEST_TEXT = 1000
const MIN_TEXTS_WITH_WORD = 5
/** Thousands of words are tested, so a single one must stand out by this many standard errors. */
const STRONG_Z_SCORE = 4.5
/** Many words that each reach this are evidence too. Chance lets about one word in 80 reach it. */
const NOTABLE_Z_SCORE = 2.5
/** The notable words must outnumber this share of all words, plus a few. */
const CHANCE_SHARE = 0.02
const CHANCE_WORDS = 3

/** Gives, for each word that several texts have, the positions of those texts among the rows. */
function positionsOfFrequentWords({ codes, levels }: LevelColumn, rows: Int32Array): number[][] {
  const stride = Math.ceil(rows.length / MAX_TEXTS)
  const positionsByWord = new Map<string, number[]>()
  for (let position = 0; position < rows.length; position += stride) {
    const text = levels[codes[rows[position]]] ?? ''
    for (const word of new Set(wordsIn(text.slice(0, LONGEST_TEXT)))) {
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
      // The largest single deviation is taken off, or a few rows of a rare class would pass for evidence.
      const largest = positions.reduce((most, at) => Math.max(most, Math.abs(values[at] - mean)), 0)
      return (total - largest) / (deviation * Math.sqrt(positions.length))
    })
  })
  if (zScores.some((zScore) => zScore > STRONG_Z_SCORE)) return true
  const notableCount = zScores.filter((zScore) => zScore > NOTABLE_Z_SCORE).length
  return notableCount > CHANCE_WORDS + CHANCE_SHARE * zScores.length
}
