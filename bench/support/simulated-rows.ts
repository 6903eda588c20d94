// Tested rows of known make, each predicted by two models that are equally good.
import type { Random } from '#core/numeric/random'
import { allRows } from '#core/table/table'
import type {
  TestPredictions,
  ClassTestPredictions,
  NumberTestPredictions
} from '#core/tasks/test-predictions'

interface Structure {
  structure: 'independent' | 'groups' | 'time'
  groupSize?: number
}

export interface Population extends Structure {
  name: string
  rows: number
  draw(rows: number, random: Random): [TestPredictions, TestPredictions]
}

const AUTOCORRELATION = 0.9
/** The share of a value's variance that its group has in common. */
const SHARED = 0.7

/** Standard normal values that depend on each other as the structure says. */
function noise({ structure, groupSize = 1 }: Structure, rows: number, random: Random): Float64Array {
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
  let held = normal()
  return new Float64Array(rows).map((_, row) => {
    if (structure === 'independent') return normal()
    if (structure === 'time')
      return (held = AUTOCORRELATION * held + Math.sqrt(1 - AUTOCORRELATION ** 2) * normal())
    if (row % groupSize === 0) held = normal()
    return Math.sqrt(SHARED) * held + Math.sqrt(1 - SHARED) * normal()
  })
}

/** Two models' errors, which have half of their variance in common. */
function errorsOf(structure: Structure, rows: number, random: Random): Float64Array[] {
  const common = noise(structure, rows, random)
  return [0, 1].map(() =>
    noise(structure, rows, random).map((own, row) => Math.SQRT1_2 * (own + common[row]))
  )
}

/** A row is positive where its own noise exceeds `cut`. The classes' scores lie `distance` apart. */
function classes(
  name: string,
  rows: number,
  structure: Structure,
  cut: number,
  distance: number
): Population {
  function draw(rows: number, random: Random): [TestPredictions, TestPredictions] {
    const actual = Int32Array.from(noise(structure, rows, random), (value) => Number(value > cut))
    const [first, second] = errorsOf(structure, rows, random).map((errors): ClassTestPredictions => {
      const scores = errors.map((error, row) => error + distance * (actual[row] - 0.5))
      const probabilities = new Float64Array(2 * rows).map(
        (_, cell) => 1 / (1 + Math.exp((cell % 2 ? -1 : 1) * (distance * scores[cell >> 1] - 1.8 * cut)))
      )
      const labels = Int32Array.from(scores, (score) => Number(score > 0))
      return {
        task: 'classify',
        classes: ['no', 'yes'],
        rows: allRows(rows),
        actual,
        labels,
        scores,
        probabilities,
        votes: null
      }
    })
    return [first, second]
  }
  return { name, rows, ...structure, draw }
}

/** With `skewed`, the target is log-normal, and its errors grow with it. */
function numbers(name: string, rows: number, structure: Structure, skewed = false): Population {
  function draw(rows: number, random: Random): [TestPredictions, TestPredictions] {
    const signal = noise(structure, rows, random)
    const actual = skewed ? signal.map(Math.exp) : signal.map((value) => 2 * value)
    const [first, second] = errorsOf(structure, rows, random).map((errors): NumberTestPredictions => {
      const values = errors.map((error, row) =>
        skewed ? Math.exp(0.6 * signal[row] + 0.5 * error) : actual[row] + error
      )
      return { task: 'regress', rows: allRows(rows), actual, values }
    })
    return [first, second]
  }
  return { name, rows, ...structure, draw }
}

const independent: Structure = { structure: 'independent' }
const inGroups: Structure = { structure: 'groups', groupSize: 15 }
const inTime: Structure = { structure: 'time' }
/** The normal distribution's upper 5% point. */
const RARE = 1.645

export const populations: Population[] = [
  classes('100 independent', 100, independent, 0, 2),
  classes('100, nearly perfect', 100, independent, 0, 4),
  classes('300, a class of 5%', 300, independent, RARE, 2),
  classes('20 groups', 300, inGroups, 0, 2),
  classes('20 groups, a class of 5%', 300, inGroups, RARE, 2),
  classes('200 autocorrelated', 200, inTime, 0, 2),
  classes('1,000 autocorrelated', 1000, inTime, 0, 2),
  numbers('100 independent', 100, independent),
  numbers('20 groups', 300, inGroups),
  numbers('200 autocorrelated', 200, inTime),
  numbers('1,000 autocorrelated', 1000, inTime),
  numbers('100 log-normal', 100, independent, true),
  numbers('1,000 log-normal', 1000, independent, true)
]
