// Active learning: chooses the unlabelled rows whose labels would teach an SVM most. Those lie nearest its boundary
// (Tong and Koller 2001), and point in different directions from one another (Brinker 2003).
import { encoderFor } from '../features/encode'
import { type Matrix, rowDot, wholeRow } from '../numeric/matrix'
import type { Predictor } from '../pipeline/model'
import { predictInBatches } from '../pipeline/predict'
import { stratifiedSample } from '../splits/split'
import { allRows, type Table } from '../table/table'
import { classPairs, predictedClasses } from '../tasks/fitted-target'
import type { ClassPredictions } from '../tasks/predictions'
import type { Work } from '../work'

/** The model is fitted again after this many labels. */
export const ROWS_IN_A_ROUND = 10
/** A longer list of unlabelled rows is sampled. The sample still has plenty of rows near the boundary. */
const MAX_POOL_ROWS = 20_000
const CANDIDATES_PER_CHOICE = 10
/** How much nearness to the boundary counts, against being unlike the rows that are chosen already. */
const NEARNESS_WEIGHT = 0.5

export interface ChosenRow {
  row: number
  /** The indexes of the model's classes, the likeliest first. */
  likeliest: number[]
}

interface Candidate extends ChosenRow {
  /** |f(x)| for the machine between the row's two likeliest classes. */
  distance: number
}

function likeliestClasses({ classes, labels, votes }: ClassPredictions, at: number): number[] {
  if (!votes) return [labels[at], 1 - labels[at]]
  const rowVotes = votes.subarray(at * classes.length)
  return [...classes.keys()].sort((a, b) => rowVotes[b] - rowVotes[a])
}

async function scoreCandidates(
  model: Predictor,
  table: Table,
  rows: Int32Array,
  work: Work
): Promise<Candidate[]> {
  const classCount = predictedClasses(model.fittedTarget).length
  const machineOfPair = new Map(
    classPairs(classCount).map(([i, j], machine) => [i * classCount + j, machine])
  )
  const candidates: Candidate[] = []
  await predictInBatches(model, { table, rows }, work, (batch, scores, first) => {
    const predictions = batch as ClassPredictions
    for (let at = 0; at < predictions.labels.length; at++) {
      const likeliest = likeliestClasses(predictions, at)
      const [best, second] = likeliest
      const machine = machineOfPair.get(Math.min(best, second) * classCount + Math.max(best, second)) ?? 0
      candidates.push({
        row: rows[first + at],
        likeliest,
        distance: Math.abs(scores[at * machineOfPair.size + machine])
      })
    }
  })
  return candidates
}

/** Takes one candidate after another: the nearest to the boundary, after a penalty for its likeness to those taken. */
function spreadOut(candidates: Candidate[], points: Matrix, count: number): Candidate[] {
  const norms = candidates.map((_, at) => Math.sqrt(rowDot(points, at, wholeRow(points, at))) || 1)
  const likeness = new Float64Array(candidates.length)
  const costOf = (at: number): number =>
    NEARNESS_WEIGHT * candidates[at].distance + (1 - NEARNESS_WEIGHT) * likeness[at]
  const taken: Candidate[] = []
  while (taken.length < Math.min(count, candidates.length)) {
    const next = allRows(candidates.length).reduce((best, at) => (costOf(at) < costOf(best) ? at : best))
    taken.push(candidates[next])
    const point = wholeRow(points, next)
    likeness.forEach((largest, at) => {
      const cosine = rowDot(points, at, point) / (norms[at] * norms[next])
      likeness[at] = Math.max(largest, cosine)
    })
    likeness[next] = Infinity
  }
  return taken
}

/** Chooses up to `count` of the `unlabelled` rows, for a model of classes. */
export async function chooseRowsToLabel(
  model: Predictor,
  { table, unlabelled }: { table: Table; unlabelled: Int32Array },
  count: number,
  work: Work
): Promise<ChosenRow[]> {
  if (unlabelled.length === 0) return []
  const pool = stratifiedSample({ rows: unlabelled }, unlabelled, MAX_POOL_ROWS, unlabelled.length)
  const scored = await scoreCandidates(model, table, pool, work)
  const nearest = scored.sort((a, b) => a.distance - b.distance).slice(0, CANDIDATES_PER_CHOICE * count)
  const points = encoderFor(model.preparation, table)(Int32Array.from(nearest, ({ row }) => row))
  return spreadOut(nearest, points, count).map(({ row, likeliest }) => ({ row, likeliest }))
}
