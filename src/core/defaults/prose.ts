import { wordsIn } from '../features/words'
import { meanAndDeviation } from '../numeric/statistics'
import type { LevelColumn } from '../table/table'
import type { Evidence } from './evidence'

const MOST_TEXTS = 3000
const LONGEST_TEXT = 1000
const LEAST_TEXTS_WITH_WORD = 5
/** Thousands of words are tested, so one must stand out by this many standard errors. */
const STRONG_EVIDENCE = 4.5
/** Many words that each reach this are evidence too. Chance lets about one word in 80 reach it. */
const SOME_EVIDENCE = 2.5

/** True if the words of a text clearly say something of the target. */
export function wordsTell({ codes, levels }: LevelColumn, { rows, series }: Evidence): boolean {
  const stride = Math.ceil(rows.length / MOST_TEXTS)
  const placesByWord = new Map<string, number[]>()
  for (let place = 0; place < rows.length; place += stride) {
    const text = levels[codes[rows[place]]] ?? ''
    for (const word of new Set(wordsIn(text.slice(0, LONGEST_TEXT)))) {
      const places = placesByWord.get(word) ?? []
      places.push(place)
      placesByWord.set(word, places)
    }
  }
  const frequent = [...placesByWord.values()].filter(({ length }) => length >= LEAST_TEXTS_WITH_WORD)
  const evidence = series.flatMap((values) => {
    const { mean, deviation } = meanAndDeviation(values)
    return frequent.map((places) => {
      const departure = Math.abs(places.reduce((sum, place) => sum + values[place] - mean, 0))
      // The largest single departure is taken off, since a few rows of a rare class would else pass for evidence.
      const largest = places.reduce((most, place) => Math.max(most, Math.abs(values[place] - mean)), 0)
      return (departure - largest) / (deviation * Math.sqrt(places.length))
    })
  })
  const notable = evidence.filter((errors) => errors > SOME_EVIDENCE).length
  return evidence.some((errors) => errors > STRONG_EVIDENCE) || notable > 3 + 0.02 * evidence.length
}
