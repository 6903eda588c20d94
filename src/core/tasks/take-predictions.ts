import type { Predictions } from './predictions'

/** The predictions at these positions, in this order. */
export function takePredictions(all: Predictions, positions: Int32Array): Predictions {
  const take = (values: Float64Array, width: number): Float64Array =>
    new Float64Array(positions.length * width).map(
      (_, cell) => values[positions[Math.floor(cell / width)] * width + (cell % width)]
    )
  if (all.task === 'regress') return { task: 'regress', values: take(all.values, 1) }
  const { classes, labels, scores, votes, probabilities } = all
  return {
    task: 'classify',
    classes,
    labels: positions.map((position) => labels[position]),
    scores: scores && take(scores, 1),
    votes: votes && take(votes, classes.length),
    probabilities: probabilities && take(probabilities, classes.length)
  }
}
