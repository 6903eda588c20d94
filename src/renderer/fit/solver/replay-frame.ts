import type { ReplayView } from '#presentation/pictures/replay-view'

export interface ReplayFrame {
  /** f(x) at the grid's nodes. */
  scores: Float64Array
  /** 1 for each point whose λ is above 0. */
  ringed: Uint8Array
}

/** The model after `taken` steps. */
export function frameAfter({ steps, kernelRows, points, grid }: ReplayView, taken: number): ReplayFrame {
  const lambdas = new Float64Array(points.rows.length)
  for (const { rows, after } of steps.slice(0, taken))
    rows.forEach((point, side) => (lambdas[point] = after[side]))
  const scores = new Float64Array(grid.x.length * grid.y.length).fill(steps[taken - 1]?.bias ?? 0)
  for (const [point, kernelRow] of kernelRows) {
    const coefficient = points.groups[point] ? lambdas[point] : -lambdas[point]
    if (coefficient !== 0)
      for (let node = 0; node < scores.length; node++) scores[node] += coefficient * kernelRow[node]
  }
  return { scores, ringed: Uint8Array.from(lambdas, (lambda) => Number(lambda > 0)) }
}
