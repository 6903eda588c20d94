/*
 * A pair of columns is judged by how well each row's nearest neighbours, in those two columns alone,
 * predict its target. That sees curved and chequered boundaries, as a kernel does, and needs no fit.
 * The best of many pairs owes part of its lead to luck, so pairs are chosen on half of the rows and scored on the others.
 */
import { valuesAt } from '../numeric/arrays'
import { meanOf } from '../numeric/statistics'
import { evenSample, type TrainingRows } from '../relevance/training-rows'
import { stratifiedSample } from '../splits/split'
import { type Column, hasLevels } from '../table/table'
import { byTask, type TaskName } from '../tasks/by-task'
import { type ClassTarget, noTarget, type NumberTarget } from '../tasks/target'
import type { Work } from '../work'

const SAMPLE = 900
const MOST_NEIGHBOURS = 9
/** The squared distance between two levels, as between their indicator columns. */
const LEVELS_APART = 2

export interface ColumnPairs {
  task: TaskName
  /** The best on the choosing half first. Performance is balanced accuracy for classes, and R² for a number. */
  pairs: { columns: [string, string]; performance: number }[]
  /** The performance of guessing. */
  baseline: number
  /** How many rows they were scored on, and how many columns were paired. */
  rows: number
  candidates: number
}

interface Coordinate {
  values: Float64Array
  levels: boolean
}

/** Predicts each row from its neighbours in turn, and then says how well that went. */
interface NeighbourModel {
  add(row: number, neighbours: Int32Array): void
  performance(): number
}

/** Two halves with the same classes: one to choose columns and pairs on, and one to score them on. */
export function halvesOf(training: TrainingRows): [choosing: TrainingRows, scoring: TrainingRows] {
  const { target, rows } = training
  const choosing = stratifiedSample(target, rows, rows.length / 2, 0)
  const chosen = new Set(choosing)
  return [
    { ...training, rows: choosing },
    { ...training, rows: rows.filter((row) => !chosen.has(row)) }
  ]
}

/** The `most` best. */
export async function separatingPairs(
  columns: Column[],
  halves: [TrainingRows, TrainingRows],
  most: number,
  work: Work
): Promise<ColumnPairs> {
  const [choosing, scoring] = halves.map((half) => pairScorer(columns, half))
  const all = columns.flatMap((_, second) =>
    columns.slice(0, second).map((_, first) => ({ first, second, lead: 0 }))
  )
  const pairs = scoring.rows > 2 ? all : []
  for (const [index, pair] of pairs.entries()) {
    work.report({ message: 'Trying pairs', fraction: index / pairs.length })
    await work.checkpoint()
    pair.lead = choosing.score(pair.first, pair.second)
  }
  const best = pairs.sort((a, b) => b.lead - a.lead).slice(0, most)
  return {
    task: halves[0].target.task,
    pairs: best.map(({ first, second }) => ({
      columns: [columns[first].name, columns[second].name],
      performance: scoring.score(first, second)
    })),
    baseline: scoring.baseline,
    rows: scoring.rows,
    candidates: columns.length
  }
}

function pairScorer(
  columns: Column[],
  training: TrainingRows
): { rows: number; baseline: number; score(first: number, second: number): number } {
  const rows = evenSample(training, SAMPLE)
  const coordinates = columns.map((column) => coordinateOf(column, rows))
  const { strata, baseline, newModel } = byTask(training.target, {
    classify(classes) {
      const strata = new Set(rows.map((row) => classes.labels[row])).size
      return { strata, baseline: 1 / strata, newModel: () => neighbourVote(classes, rows) }
    },
    outliers: noTarget,
    regress: (numbers) => ({ strata: 1, baseline: 0, newModel: () => neighbourMean(numbers, rows) })
  })
  const wanted = Math.max(1, Math.min(MOST_NEIGHBOURS, Math.floor(Math.sqrt(rows.length / strata))))
  function score(first: number, second: number): number {
    const model = newModel()
    visitNeighbours(coordinates[first], coordinates[second], wanted, model)
    return model.performance()
  }
  return { rows: rows.length, baseline, score }
}

/** Numbers are standardised, with gaps at the mean, as a fit would see them. */
function coordinateOf(column: Column, rows: Int32Array): Coordinate {
  if (hasLevels(column)) return { values: valuesAt(column.codes, rows), levels: true }
  const values = valuesAt(column.values, rows)
  const present = values.filter((value) => !Number.isNaN(value))
  const mean = meanOf(present)
  const deviation = Math.sqrt(present.reduce((sum, value) => sum + (value - mean) ** 2, 0) / present.length)
  return { values: values.map((value) => (value - mean) / deviation || 0), levels: false }
}

/** All that tie with the farthest neighbour count too, or the rows' order would decide among equal values. */
function visitNeighbours(first: Coordinate, second: Coordinate, wanted: number, model: NeighbourModel): void {
  const xs = first.values
  const ys = second.values
  const distances = new Float64Array(xs.length)
  const nearest = new Float64Array(wanted)
  const near = new Int32Array(xs.length)
  for (let row = 0; row < xs.length; row++) {
    nearest.fill(Infinity)
    let reach = Infinity
    let count = 0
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
    model.add(row, near.subarray(0, kept))
  }
}

/** A vote weighs inversely to its class's size, so that every class counts alike. */
function neighbourVote(target: ClassTarget, rows: Int32Array): NeighbourModel {
  const labels = rows.map((row) => target.labels[row])
  const [sizes, right, votes] = [0, 1, 2].map(() => new Float64Array(target.classes.length))
  for (const label of labels) sizes[label]++
  return {
    add(row, neighbours) {
      const own = labels[row]
      votes.fill(0)
      for (const other of neighbours) votes[labels[other]]++
      // Leaving the row out of its class's size would let the truth break every tie.
      const share = (label: number): number => votes[label] && votes[label] / sizes[label]
      let tied = 0
      for (let label = 0; label < votes.length; label++) {
        if (share(label) > share(own)) return
        if (share(label) === share(own)) tied++
      }
      right[own] += 1 / tied
    },
    performance: () =>
      sizes.reduce((sum, size, label) => sum + (size && right[label] / size), 0) /
      sizes.filter(Boolean).length
  }
}

function neighbourMean(target: NumberTarget, rows: Int32Array): NeighbourModel {
  const values = valuesAt(target.values, rows)
  const mean = meanOf(values)
  const variation = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  let errors = 0
  return {
    add(row, neighbours) {
      let sum = 0
      for (const other of neighbours) sum += values[other]
      errors += (values[row] - sum / neighbours.length) ** 2
    },
    performance: () => (variation > 0 ? 1 - errors / variation : 0)
  }
}
