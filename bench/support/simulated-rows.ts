// Simulated test rows whose true metrics are known. Two models that are equally good predict each of them.
import type { Random } from '#core/numeric/random'
import { allRows } from '#core/table/table'
import type {
  TestPredictions,
  ClassTestPredictions,
  NumberTestPredictions
} from '#core/tasks/test-predictions'
import { standardNormal } from './generated'

interface Structure {
  structure: 'independent' | 'groups' | 'time'
  groupSize?: number
}

export interface Population extends Structure {
  name: string
  rows: number
  draw(rowCount: number, random: Random): [TestPredictions, TestPredictions]
}

const AUTOCORRELATION = 0.9
/** The fraction of variance that the rows of a group have in common. */
const SHARED_VARIANCE = 0.7

/** Draws standard normal values that depend on each other as the structure says. */
function drawNoise({ structure, groupSize = 1 }: Structure, rowCount: number, random: Random): Float64Array {
  const normal = (): number => standardNormal(random)
  let sharedValue = normal()
  return new Float64Array(rowCount).map((_, row) => {
    if (structure === 'independent') return normal()
    if (structure === 'time') {
      sharedValue = AUTOCORRELATION * sharedValue + Math.sqrt(1 - AUTOCORRELATION ** 2) * normal()
      return sharedValue
    }
    if (row % groupSize === 0) sharedValue = normal()
    return Math.sqrt(SHARED_VARIANCE) * sharedValue + Math.sqrt(1 - SHARED_VARIANCE) * normal()
  })
}

/** Draws two models' errors, which have half of their variance in common. */
function drawErrors(structure: Structure, rowCount: number, random: Random): Float64Array[] {
  const common = drawNoise(structure, rowCount, random)
  return [0, 1].map(() =>
    drawNoise(structure, rowCount, random).map((error, row) => Math.SQRT1_2 * (error + common[row]))
  )
}

/** A row is positive where its own noise exceeds `cut`. The classes' scores lie `distance` apart. */
function classPopulation(
  name: string,
  rowCount: number,
  structure: Structure,
  { cut = 0, distance = 2 } = {}
): Population {
  function draw(rowCount: number, random: Random): [TestPredictions, TestPredictions] {
    const actual = Int32Array.from(drawNoise(structure, rowCount, random), (value) => (value > cut ? 1 : 0))
    const [first, second] = drawErrors(structure, rowCount, random).map((errors): ClassTestPredictions => {
      const scores = errors.map((error, row) => error + distance * (actual[row] - 0.5))
      const probabilities = new Float64Array(2 * rowCount)
      scores.forEach((score, row) => {
        // The second term is about the log odds of the positive class among all rows.
        const logOdds = distance * score - 1.8 * cut
        probabilities[2 * row] = 1 / (1 + Math.exp(logOdds))
        probabilities[2 * row + 1] = 1 / (1 + Math.exp(-logOdds))
      })
      const labels = Int32Array.from(scores, (score) => (score > 0 ? 1 : 0))
      return {
        task: 'classify',
        classes: ['no', 'yes'],
        rows: allRows(rowCount),
        actual,
        labels,
        scores,
        probabilities,
        votes: null
      }
    })
    return [first, second]
  }
  return { name, rows: rowCount, ...structure, draw }
}

/** With `skewed`, the target is log-normal, and its errors grow with it. */
function numberPopulation(
  name: string,
  rowCount: number,
  structure: Structure,
  { skewed = false } = {}
): Population {
  function draw(rowCount: number, random: Random): [TestPredictions, TestPredictions] {
    const signal = drawNoise(structure, rowCount, random)
    const actual = skewed ? signal.map(Math.exp) : signal.map((value) => 2 * value)
    const [first, second] = drawErrors(structure, rowCount, random).map((errors): NumberTestPredictions => {
      const values = errors.map((error, row) =>
        skewed ? Math.exp(0.6 * signal[row] + 0.5 * error) : actual[row] + error
      )
      return { task: 'regress', rows: allRows(rowCount), actual, values }
    })
    return [first, second]
  }
  return { name, rows: rowCount, ...structure, draw }
}

const independent: Structure = { structure: 'independent' }
const inGroups: Structure = { structure: 'groups', groupSize: 15 }
const inTime: Structure = { structure: 'time' }
/** The normal distribution's upper 5% point. */
const RARE_CUT = 1.645

export const populations: Population[] = [
  classPopulation('100 independent', 100, independent),
  classPopulation('100, nearly perfect', 100, independent, { distance: 4 }),
  classPopulation('300, a class of 5%', 300, independent, { cut: RARE_CUT }),
  classPopulation('20 groups', 300, inGroups),
  classPopulation('20 groups, a class of 5%', 300, inGroups, { cut: RARE_CUT }),
  classPopulation('200 autocorrelated', 200, inTime),
  classPopulation('1,000 autocorrelated', 1000, inTime),
  numberPopulation('100 independent', 100, independent),
  numberPopulation('20 groups', 300, inGroups),
  numberPopulation('200 autocorrelated', 200, inTime),
  numberPopulation('1,000 autocorrelated', 1000, inTime),
  numberPopulation('100 log-normal', 100, independent, { skewed: true }),
  numberPopulation('1,000 log-normal', 1000, independent, { skewed: true })
]
