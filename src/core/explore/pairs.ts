/*
 * Finds the pairs of columns that predict the target best. Each pair is evaluated by leave-one-out nearest
 * neighbours on its two columns. Like a kernel, this detects non-linear boundaries, but it needs no fit.
 * The best of many results is biased upwards. So pairs are selected on one half of the rows, and their
 * performance is measured on the other half.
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
const MIN_EVALUATION_ROWS = 3
const MAX_NEIGHBOURS = 9
/** The squared distance between two different levels, as in a one-hot encoding. */
const LEVEL_DISTANCE = 2

export interface ColumnPairs {
  task: TaskName
  /**
   * The best pairs, ranked on the selection half. `performance` is measured on the evaluation half. It is
   * balanced accuracy for classification, and R² for regression.
   */
  pairs: { columns: [string, string]; performance: number }[]
  /** The performance of guessing. */
  baseline: number
  /** The number of rows that the performance was measured on. */
  rows: number
  /** The number of columns whose pairs were tried. */
  candidates: number
}

interface Coordinate {
  values: Float64Array
  isCategory: boolean
}

/** Predicts each added row from its neighbours, and accumulates the performance of these predictions. */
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
  if (evaluation.rowCount >= MIN_EVALUATION_ROWS) {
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
  const { classCount, baseline, newModel } = byTask(training.target, {
    classify(classes) {
      const classCount = new Set(rows.map((row) => classes.labels[row])).size
      return { classCount, baseline: 1 / classCount, newModel: () => neighbourVote(classes, rows) }
    },
    outliers: refuseWithoutTarget,
    regress: (numbers) => ({ classCount: 1, baseline: 0, newModel: () => neighbourMean(numbers, rows) })
  })
  // The number of neighbours is the square root of the rows per class.
  const neighbourCount = Math.max(
    1,
    Math.min(MAX_NEIGHBOURS, Math.floor(Math.sqrt(rows.length / classCount)))
  )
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
  // `nearest` holds the smallest squared distances so far, in ascending order, and `radius` is the largest of
  // them. `candidates` lists every row that was within `radius` when it was visited.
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
      // One step of an insertion sort, which drops the largest distance.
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
      // The class sizes include the row being predicted. Otherwise its true class would win every tie.
      const weightedVotes = (label: number): number =>
        votes[label] === 0 ? 0 : votes[label] / classSizes[label]
      let tied = 0
      for (let label = 0; label < votes.length; label++) {
        if (weightedVotes(label) > weightedVotes(actual)) return
        if (weightedVotes(label) === weightedVotes(actual)) tied++
      }
      // A tie gets partial credit: the probability that a random choice among the tied classes is correct.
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
