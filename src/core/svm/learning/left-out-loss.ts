// The loss of a batch's left-out residuals, which learning a kernel minimises.
import { valuesAt } from '../../numeric/arrays'
import { meanAndDeviation, sumOf } from '../../numeric/statistics'
import type { Formulation } from '../engine'

export interface LossAndSlopes {
  loss: number
  /** ∂loss/∂residual. */
  slopes: Float64Array
}

/** Targets, residuals and slopes have a value for each row of the batch, for one output after another. */
export interface LeftOutLoss {
  outputCount: number
  targetsOf(rows: Int32Array): Float64Array
  /** `weights` has one for each row, and their mean is 1. */
  measure(rows: Int32Array, residuals: Float64Array, weights: Float64Array): LossAndSlopes
}

export function leftOutLossFor(formulation: Formulation): LeftOutLoss {
  if ('labels' in formulation) return new LogisticLoss(formulation.labels, formulation.classWeights.length)
  if ('targets' in formulation) return new LogSquaredLoss(formulation.targets)
  throw new Error('A kernel cannot be learnt without a target.')
}

/** The standardised target's squared error counts as at least this, so that a perfect fit has a finite loss. */
const MIN_SQUARED_ERROR = 1e-8

/** (m / 2) ln mean(e²), which is the negative log-likelihood of m normal errors at their best variance. */
class LogSquaredLoss implements LeftOutLoss {
  readonly outputCount = 1
  private readonly targets: Float64Array

  constructor(targets: Float64Array) {
    const { mean, deviation } = meanAndDeviation(targets)
    this.targets = targets.map((value) => (value - mean) / (deviation || 1))
  }

  targetsOf(rows: Int32Array): Float64Array {
    return valuesAt(this.targets, rows)
  }

  measure(rows: Int32Array, residuals: Float64Array, weights: Float64Array): LossAndSlopes {
    const squares = residuals.map((residual, at) => weights[at] * residual * residual)
    const meanSquare = sumOf(squares) / rows.length + MIN_SQUARED_ERROR
    return {
      loss: (rows.length / 2) * Math.log(meanSquare),
      slopes: residuals.map((residual, at) => (weights[at] * residual) / meanSquare)
    }
  }
}

const MAX_NEWTON_ROUNDS = 30
/** The calibration has settled once a round moves no parameter by more than this. */
const SETTLED_MOVE = 0.01
const MAX_MOVE = 1
const MAX_LOGIT = 100
/** A little curvature for a class that has no rows in the batch, or for scores that are all equal. */
const DAMPING = 0.01
/** The slope stays positive, or scores that point the wrong way would count as informative. */
const MIN_SLOPE = 0.5
/** The strength of label smoothing, in rows. It gives separable classes a finite best slope, as in Platt scaling. */
const SMOOTHING_ROWS = 1

interface Calibration {
  scores: Float64Array
  /** The smoothed labels, as probabilities. */
  wanted: Float64Array
  probabilities: Float64Array
  weights: Float64Array
}

/**
 * The logistic loss of the left-out scores y − e, at their best slope and intercepts. Each class has an output of ±1.
 * With two classes the first needs none, and its logit is 0.
 */
class LogisticLoss implements LeftOutLoss {
  readonly outputCount: number
  /** The class of output 0. */
  private readonly firstClass: number
  /** The calibration changes little from batch to batch, so each starts from the last. */
  private slope = 1
  private readonly intercepts: Float64Array

  constructor(
    private readonly labels: Int32Array,
    private readonly classCount: number
  ) {
    this.firstClass = classCount === 2 ? 1 : 0
    this.outputCount = classCount - this.firstClass
    this.intercepts = new Float64Array(this.outputCount)
  }

  targetsOf(rows: Int32Array): Float64Array {
    const targets = new Float64Array(this.outputCount * rows.length).fill(-1)
    rows.forEach((row, at) => {
      const output = this.labels[row] - this.firstClass
      if (output >= 0) targets[output * rows.length + at] = 1
    })
    return targets
  }

  measure(rows: Int32Array, residuals: Float64Array, weights: Float64Array): LossAndSlopes {
    const targets = this.targetsOf(rows)
    const smoothing = SMOOTHING_ROWS / (rows.length + 2 * SMOOTHING_ROWS)
    const scores = targets.map((target, at) => target - residuals[at])
    const wanted = targets.map((target) => smoothing / this.classCount + (target > 0 ? 1 - smoothing : 0))
    for (let round = 0; ; round++) {
      const { loss, probabilities } = this.predict(scores, wanted, weights)
      const { slope } = this
      const moved = this.improveCalibration({ scores, wanted, probabilities, weights })
      if (moved > SETTLED_MOVE && round < MAX_NEWTON_ROUNDS) continue
      const slopes = probabilities.map((p, at) => slope * weights[at % rows.length] * (wanted[at] - p))
      return { loss, slopes }
    }
  }

  private predict(
    scores: Float64Array,
    wanted: Float64Array,
    weights: Float64Array
  ): { loss: number; probabilities: Float64Array } {
    const { slope, intercepts, outputCount } = this
    const count = weights.length
    const probabilities = new Float64Array(scores.length)
    let loss = 0
    for (let row = 0; row < count; row++) {
      // With two classes, the first has no output and adds exp(0) = 1.
      let total = this.firstClass
      for (let output = 0, at = row; output < outputCount; output++, at += count) {
        const logit = Math.max(-MAX_LOGIT, Math.min(MAX_LOGIT, slope * scores[at] + intercepts[output]))
        probabilities[at] = Math.exp(logit)
        total += probabilities[at]
        loss -= weights[row] * wanted[at] * logit
      }
      loss += weights[row] * Math.log(total)
      for (let at = row; at < scores.length; at += count) probabilities[at] /= total
    }
    return { loss, probabilities }
  }

  /**
   * Takes a Newton step in the slope and the intercepts, and returns its largest move. The step ignores the curvature
   * between two intercepts, so the system is solved by eliminating them.
   */
  private improveCalibration({ scores, wanted, probabilities, weights }: Calibration): number {
    const { outputCount, intercepts } = this
    const count = weights.length
    const gradients = new Float64Array(outputCount)
    const curvatures = new Float64Array(outputCount).fill(DAMPING)
    const couplings = new Float64Array(outputCount)
    let slopeGradient = 0
    let slopeCurvature = DAMPING
    for (let row = 0; row < count; row++) {
      let meanScore = 0
      for (let at = row; at < scores.length; at += count) meanScore += probabilities[at] * scores[at]
      for (let output = 0, at = row; output < outputCount; output++, at += count) {
        const p = probabilities[at]
        const error = weights[row] * (p - wanted[at])
        const coupling = weights[row] * p * (scores[at] - meanScore)
        gradients[output] += error
        // With many classes, twice this term bounds the curvature that is ignored.
        curvatures[output] += (this.firstClass === 1 ? 1 : 2) * weights[row] * p * (1 - p)
        couplings[output] += coupling
        slopeGradient += error * scores[at]
        slopeCurvature += coupling * scores[at]
      }
    }
    for (let output = 0; output < outputCount; output++) {
      slopeGradient -= (couplings[output] * gradients[output]) / curvatures[output]
      slopeCurvature -= couplings[output] ** 2 / curvatures[output]
    }
    const limit = (move: number): number => Math.max(-MAX_MOVE, Math.min(MAX_MOVE, move))
    const slopeMove = Math.max(
      MIN_SLOPE - this.slope,
      limit(-slopeGradient / Math.max(DAMPING, slopeCurvature))
    )
    this.slope += slopeMove
    let largestMove = Math.abs(slopeMove)
    for (let output = 0; output < outputCount; output++) {
      const move = limit(-(gradients[output] + couplings[output] * slopeMove) / curvatures[output])
      intercepts[output] += move
      largestMove = Math.max(largestMove, Math.abs(move))
    }
    return largestMove
  }
}
