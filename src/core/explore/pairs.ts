/*
 * Finds the pairs of columns that predict the target best. A pair is judged by leave-one-out nearest neighbours
 * in those two columns alone. That sees curved and chequered boundaries, as a kernel does, and needs no fit.
 * The best of many pairs owes part of its lead to luck, so pairs are selected on one half of the rows, and
 * their performance is measured on the other half.
 */
import { valuesAt } from '../numeric/arrays'
import { meanOf } from '../numeric/statistics'
import { evenSample, type TrainingRows } from '../relevance/training-rows'
import { stratifiedSample } from '../splits/split'
import { type Column, hasLevels } from '../table/table'
import { byTask, type TaskName } from '../tasks/by-task'
import { type ClassTarget, refuseWithoutTarget, type NumberTarget } from '../tasks/target'
import type { Work } from '../work'

const SAMPLE_ROWS = 900
const MIN_ROWS = 3
const MAX_NEIGHBOURS = 9
/** This is the squared distance between two different levels, as it would be between their one-hot columns. */
const LEVEL_DISTANCE = 2

export interface ColumnPairs {
  task: TaskName
  /**
   * The pairs are in their order on the selection half. Performance is balanced accuracy for classes, and R² for
   * a number.
   */
  pairs: { columns: [string, string]; performance: number }[]
  /** Guessing would reach this performance. */
  baseline: number
  /** The performance was measured on this many rows. */
  rows: number
  /** Every pair of this many columns was tried. */
  candidates: number
}

interface Coordinate {
  values: Float64Array
  isCategory: boolean
}

/** A model is given each row with its neighbours in turn, and then says how well they predicted the rows. */
interface NeighbourModel {
  add(row: number, neighbours: Int32Array): void
  performance(): number
}

export interface Halves {
  /** Columns and pairs are selected on these rows. */
  selection: TrainingRows
  /** The selected pairs are measured on these rows. */
  evaluation: TrainingRows
}

/** Splits the training rows into two halves with the same mix of classes. */
export function halvesOf(training: TrainingRows): Halves {
  const { target, rows } = training
  const selectionRows = stratifiedSample(target, rows, rows.length / 2, 0)
  const inSelection = new Set(selectionRows)
  return {
    selection: { ...training, rows: selectionRows },
    evaluation: { ...training, rows: rows.filter((row) => !inSelection.has(row)) }
  }
}

/** Tries every pair of `columns`, and returns the best `count` of them. */
export async function findBestPairs(
  columns: Column[],
  halves: Halves,
  count: number,
  work: Work
): Promise<ColumnPairs> {
  const selection = createPairEvaluator(columns, halves.selection)
  const evaluation = createPairEvaluator(columns, halves.evaluation)
  const pairs: { first: number; second: number; selectionPerformance: number }[] = []
  const pairCount = (columns.length * (columns.length - 1)) / 2
  if (evaluation.rowCount >= MIN_ROWS) {
    for (let second = 1; second < columns.length; second++) {
      for (let first = 0; first < second; first++) {
        work.report({ message: 'Trying pairs', fraction: pairs.length / pairCount })
        await work.checkpoint()
        pairs.push({ first, second, selectionPerformance: selection.evaluate(first, second) })
      }
    }
  }
  const best = pairs.sort((a, b) => b.selectionPerformance - a.selectionPerformance).slice(0, count)
  return {
    task: halves.selection.target.task,
    pairs: best.map(({ first, second }) => ({
      columns: [columns[first].name, columns[second].name],
      performance: evaluation.evaluate(first, second)
    })),
    baseline: evaluation.baseline,
    rows: evaluation.rowCount,
    candidates: columns.length
  }
}

interface PairEvaluator {
  rowCount: number
  baseline: number
  /** Measures the performance of the two columns with these indexes. */
  evaluate(first: number, second: number): number
}

function createPairEvaluator(columns: Column[], training: TrainingRows): PairEvaluator {
  const rows = evenSample(training, SAMPLE_ROWS)
  const coordinates = columns.map((column) => coordinateOf(column, rows))
  const { strata, baseline, newModel } = byTask(training.target, {
    classify(classes) {
      const strata = new Set(rows.map((row) => classes.labels[row])).size
      return { strata, baseline: 1 / strata, newModel: () => neighbourVote(classes, rows) }
    },
    outliers: refuseWithoutTarget,
    regress: (numbers) => ({ strata: 1, baseline: 0, newModel: () => neighbourMean(numbers, rows) })
  })
  const neighbourCount = Math.max(1, Math.min(MAX_NEIGHBOURS, Math.floor(Math.sqrt(rows.length / strata))))
  function evaluate(first: number, second: number): number {
    const model = newModel()
    visitNeighbours(coordinates[first], coordinates[second], neighbourCount, model)
    return model.performance()
  }
  return { rowCount: rows.length, baseline, evaluate }
}

/**
 * Standardises numbers as a fit would. A missing value is put at the mean, and so is every value of a constant
 * column.
 */
function coordinateOf(column: Column, rows: Int32Array): Coordinate {
  if (hasLevels(column)) return { values: valuesAt(column.codes, rows), isCategory: true }
  const values = valuesAt(column.values, rows)
  const present = values.filter((value) => !Number.isNaN(value))
  const mean = meanOf(present)
  const deviation = Math.sqrt(present.reduce((sum, value) => sum + (value - mean) ** 2, 0) / present.length)
  return { values: values.map((value) => (value - mean) / deviation || 0), isCategory: false }
}

/**
 * Finds each row's nearest neighbours, and passes them to the model. Every row that ties with the farthest
 * neighbour counts too, since otherwise the order of the rows would decide among equal values.
 */
function visitNeighbours(
  first: Coordinate,
  second: Coordinate,
  neighbourCount: number,
  model: NeighbourModel
): void {
  const xs = first.values
  const ys = second.values
  const distances = new Float64Array(xs.length)
  // `nearest` holds the smallest distances so far, ascending, and `candidates` every row that was ever within `radius`.
  const nearest = new Float64Array(neighbourCount)
  const candidates = new Int32Array(xs.length)
  for (let row = 0; row < xs.length; row++) {
    nearest.fill(Infinity)
    let radius = Infinity
    let count = 0
    for (let other = 0; other < xs.length; other++) {
      const dx = xs[other] - xs[row]
      const dy = ys[other] - ys[row]
      const distance =
        (first.isCategory && dx ? LEVEL_DISTANCE : dx * dx) +
        (second.isCategory && dy ? LEVEL_DISTANCE : dy * dy)
      if (distance > radius || other === row) continue
      distances[other] = distance
      candidates[count++] = other
      // This is one step of an insertion sort, which drops the largest distance.
      let position = neighbourCount - 1
      for (; position > 0 && nearest[position - 1] > distance; position--)
        nearest[position] = nearest[position - 1]
      nearest[position] = distance
      radius = nearest[neighbourCount - 1]
    }
    let kept = 0
    for (let at = 0; at < count; at++)
      if (distances[candidates[at]] <= radius) candidates[kept++] = candidates[at]
    model.add(row, candidates.subarray(0, kept))
  }
}

/**
 * Predicts the class by a vote. Each vote is divided by the size of its class, so that every class counts
 * equally.
 */
function neighbourVote(target: ClassTarget, rows: Int32Array): NeighbourModel {
  const labels = rows.map((row) => target.labels[row])
  const classSizes = new Float64Array(target.classes.length)
  const correct = new Float64Array(target.classes.length)
  const votes = new Float64Array(target.classes.length)
  for (const label of labels) classSizes[label]++
  return {
    add(row, neighbours) {
      const actual = labels[row]
      votes.fill(0)
      for (const other of neighbours) votes[labels[other]]++
      // The row still counts in the size of its class. If it did not, its true class would win every tie.
      const weightedVotes = (label: number): number =>
        votes[label] === 0 ? 0 : votes[label] / classSizes[label]
      let tied = 0
      for (let label = 0; label < votes.length; label++) {
        if (weightedVotes(label) > weightedVotes(actual)) return
        if (weightedVotes(label) === weightedVotes(actual)) tied++
      }
      // The row counts as correct by the chance that a random choice among the tied classes is right.
      correct[actual] += 1 / tied
    },
    performance() {
      const presentLabels = [...classSizes.keys()].filter((label) => classSizes[label] > 0)
      return meanOf(presentLabels.map((label) => correct[label] / classSizes[label]))
    }
  }
}

/** Predicts a number by the mean of the neighbours' targets. */
function neighbourMean(target: NumberTarget, rows: Int32Array): NeighbourModel {
  const values = valuesAt(target.values, rows)
  const mean = meanOf(values)
  const totalSquares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  let squaredErrors = 0
  return {
    add(row, neighbours) {
      let sum = 0
      for (const other of neighbours) sum += values[other]
      squaredErrors += (values[row] - sum / neighbours.length) ** 2
    },
    performance: () => (totalSquares > 0 ? 1 - squaredErrors / totalSquares : 0)
  }
}
