/** Adam's β₁ and β₂. Both are lower than usual, because there are few steps. */
const GRADIENT_DECAY = 0.8
const SQUARE_DECAY = 0.95
/** Adam's ε. A gradient much smaller than this moves its parameter only slowly. */
const NEGLIGIBLE_GRADIENT = 1e-3

/** The Adam optimiser (Kingma and Ba 2015), which moves each parameter by up to about the step size. */
export class Adam {
  private readonly means: Float64Array
  private readonly squares: Float64Array
  private steps = 0

  /** `parameters` is changed in place. */
  constructor(private readonly parameters: Float64Array) {
    this.means = new Float64Array(parameters.length)
    this.squares = new Float64Array(parameters.length)
  }

  descend(gradient: Float64Array, stepSize: number): void {
    const { means, squares, parameters } = this
    this.steps++
    const meanWeight = 1 - GRADIENT_DECAY ** this.steps
    const squareWeight = 1 - SQUARE_DECAY ** this.steps
    for (let at = 0; at < gradient.length; at++) {
      means[at] += (1 - GRADIENT_DECAY) * (gradient[at] - means[at])
      squares[at] += (1 - SQUARE_DECAY) * (gradient[at] ** 2 - squares[at])
      const size = Math.sqrt(squares[at] / squareWeight) + NEGLIGIBLE_GRADIENT
      parameters[at] -= (stepSize * means[at]) / meanWeight / size
    }
  }
}
