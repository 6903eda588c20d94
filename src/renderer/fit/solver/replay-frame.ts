import type { ReplayView } from '#presentation/pictures/replay-view'

export interface ReplayFrame {
  /** The score f(x) at each node of the grid. */
  scores: Float64Array
  /** 1 for each support vector (λ > 0), and 0 for other points. */
  ringed: Uint8Array
}

/**
 * Rebuilds the model as it was after `stepsTaken` steps. Finds each point's λ, and then computes f(x) = Σ λᵢ yᵢ k(xᵢ,
 * x) + θ₀ on the grid.
 */
export function frameAfter({ steps, kernelRows, points, grid }: ReplayView, stepsTaken: number): ReplayFrame {
  const lambdas = new Float64Array(points.rows.length)
  for (const { rows, after } of steps.slice(0, stepsTaken)) {
    rows.forEach((point, side) => (lambdas[point] = after[side]))
  }
  const bias = steps[stepsTaken - 1]?.bias ?? 0
  const scores = new Float64Array(grid.x.length * grid.y.length).fill(bias)
  for (const [point, kernelRow] of kernelRows) {
    // Group 1 is the positive class.
    const coefficient = points.groups[point] ? lambdas[point] : -lambdas[point]
    if (coefficient === 0) continue
    for (let node = 0; node < scores.length; node++) scores[node] += coefficient * kernelRow[node]
  }
  return { scores, ringed: Uint8Array.from(lambdas, (lambda) => (lambda > 0 ? 1 : 0)) }
}
