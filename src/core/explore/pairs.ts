/*
 * A pair of columns is scored by how well each row's nearest neighbours, in those two columns alone,
 * predict its target. That sees curved and chequered boundaries, as a kernel does, and needs no fit.
 */
import { evenSample, type TrainingRows } from '../relevance/training-rows'
import { type Column, hasLevels } from '../table/table'
import type { ClassTarget, NumberTarget } from '../tasks/target'
import type { Work } from '../work'
import { valuesAt } from './scope'

const SAMPLE = 900
const MOST_NEIGHBOURS = 9
/** The squared distance between two levels, as between their indicator columns. */
const LEVELS_APART = 2

export interface Pair {
  columns: [string, string]
  /** Balanced accuracy for classes, R² for a number. */
  score: number
}

export interface Pairs {
  /** The best first. */
  pairs: Pair[]
  /** What guessing scores. */
  baseline: number
  /** How many rows and columns were looked at. */
  rows: number
  candidates: number
}

interface Coordinate {
  values: Float64Array
  levels: boolean
}

/** Takes each row's neighbours in turn, and then gives the score. */
interface Scorer {
  add(row: number, neighbours: Int32Array): void
  score(): number
}

export async function separatingPairs(columns: Column[], scope: TrainingRows, work: Work): Promise<Pairs> {
  const { target } = scope
  const rows = evenSample(scope, SAMPLE)
  const coordinates = columns.map((column) => coordinateOf(column, rows))
  const classes = target.task === 'classify' ? new Set(rows.map((row) => target.labels[row])).size : 0
  const wanted = Math.max(
    1,
    Math.min(MOST_NEIGHBOURS, Math.floor(Math.sqrt(rows.length / Math.max(1, classes))))
  )
  const pairs: Pair[] = []
  for (let second = 1; second < columns.length && rows.length > 2; second++) {
    for (let first = 0; first < second; first++) {
      work.report({
        message: 'Trying pairs',
        fraction: (2 * pairs.length) / (columns.length * (columns.length - 1))
      })
      await work.checkpoint()
      const scorer = target.task === 'classify' ? voteScorer(target, rows) : meanScorer(target, rows)
      visitNeighbours(coordinates[first], coordinates[second], wanted, scorer)
      pairs.push({ columns: [columns[first].name, columns[second].name], score: scorer.score() })
    }
  }
  return {
    pairs: pairs.sort((a, b) => b.score - a.score),
    baseline: classes && 1 / classes,
    rows: rows.length,
    candidates: columns.length
  }
}

/** Numbers are standardised, with gaps at the mean, as a fit would see them. */
function coordinateOf(column: Column, rows: Int32Array): Coordinate {
  if (hasLevels(column)) return { values: valuesAt(column.codes, rows), levels: true }
  const values = valuesAt(column.values, rows)
  const present = values.filter((value) => !Number.isNaN(value))
  const mean = present.reduce((sum, value) => sum + value, 0) / present.length
  const deviation = Math.sqrt(present.reduce((sum, value) => sum + (value - mean) ** 2, 0) / present.length)
  return { values: values.map((value) => (value - mean) / deviation || 0), levels: false }
}

/** All that tie with the farthest neighbour count too, or the rows' order would decide among equal values. */
function visitNeighbours(first: Coordinate, second: Coordinate, wanted: number, scorer: Scorer): void {
  const [xs, ys] = [first.values, second.values]
  const distances = new Float64Array(xs.length)
  const nearest = new Float64Array(wanted)
  const near = new Int32Array(xs.length)
  for (let row = 0; row < xs.length; row++) {
    nearest.fill(Infinity)
    let [reach, count] = [Infinity, 0]
    for (let other = 0; other < xs.length; other++) {
      const across = xs[other] - xs[row]
      const up = ys[other] - ys[row]
      const distance =
        (first.levels && across ? LEVELS_APART : across * across) +
        (second.levels && up ? LEVELS_APART : up * up)
      if (distance > reach || other === row) continue
      distances[other] = distance
      near[count++] = other
      let place = wanted - 1
      for (; place > 0 && nearest[place - 1] > distance; place--) nearest[place] = nearest[place - 1]
      nearest[place] = distance
      reach = nearest[wanted - 1]
    }
    let kept = 0
    for (let at = 0; at < count; at++) if (distances[near[at]] <= reach) near[kept++] = near[at]
    scorer.add(row, near.subarray(0, kept))
  }
}

/** A vote weighs inversely to its class's size, so that every class counts alike. */
function voteScorer(target: ClassTarget, rows: Int32Array): Scorer {
  const labels = rows.map((row) => target.labels[row])
  const [sizes, right, votes] = [0, 1, 2].map(() => new Float64Array(target.classes.length))
  for (const label of labels) sizes[label]++
  return {
    add(row, neighbours) {
      const own = labels[row]
      votes.fill(0)
      for (const other of neighbours) votes[labels[other]]++
      const share = (label: number): number =>
        votes[label] && votes[label] / (sizes[label] - Number(label === own))
      let tied = 0
      for (let label = 0; label < votes.length; label++) {
        if (share(label) > share(own)) return
        if (share(label) === share(own)) tied++
      }
      right[own] += 1 / tied
    },
    score: () =>
      sizes.reduce((sum, size, label) => sum + (size && right[label] / size), 0) /
      sizes.filter(Boolean).length
  }
}

function meanScorer(target: NumberTarget, rows: Int32Array): Scorer {
  const values = valuesAt(target.values, rows)
  const mean = values.reduce((sum, value) => sum + value) / values.length
  const variation = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  let errors = 0
  return {
    add(row, neighbours) {
      let sum = 0
      for (const other of neighbours) sum += values[other]
      errors += (values[row] - sum / neighbours.length) ** 2
    },
    score: () => (variation > 0 ? 1 - errors / variation : 0)
  }
}
