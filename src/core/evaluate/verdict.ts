// Judges whether a model did as well on new rows as its own test promised.
import { type Goal, metrics } from '../tasks/metrics'
import type { Coverage } from '../tasks/prediction-interval'
import type { Evaluation, Evaluations } from './evaluation'

export interface Verdict {
  metric: Goal
  /** The metric on the model's holdout, or else in its cross-validation. */
  promised: number
  /** The metric on the new rows. */
  got: number
  /** "unclear" if either test has too few rows for an interval. */
  outcome: 'worse' | 'better' | 'within-chance' | 'unclear'
  coverage?: Coverage
}

/**
 * The two scores come from different rows, so each has an error of its own. Their difference is significant if it
 * exceeds the two margins of error, added in quadrature. Returns null if the model was never tested by this metric.
 */
export function verdictOn(actual: Evaluation, { holdout, crossValidation }: Evaluations): Verdict | null {
  const { goal: metric, coverage } = actual
  const promise = holdout ?? crossValidation
  const promised = promise?.[metric]
  const got = actual[metric]
  if (promised === undefined || got === undefined) return null
  const promisedInterval = promise?.intervals[metric]
  const actualInterval = actual.intervals[metric]
  const figures = { metric, promised, got, coverage }
  if (!promisedInterval || !actualInterval) return { ...figures, outcome: 'unclear' }

  const isHigher = got > promised
  const marginOfError = isHigher
    ? Math.hypot(promisedInterval[1] - promised, got - actualInterval[0])
    : Math.hypot(promised - promisedInterval[0], actualInterval[1] - got)
  if (Math.abs(got - promised) <= marginOfError) return { ...figures, outcome: 'within-chance' }
  return { ...figures, outcome: isHigher === metrics[metric].higherIsBetter ? 'better' : 'worse' }
}

/** True if the model did worse than promised, or its prediction intervals held clearly too few values. */
export function isBrokenPromise({ outcome, coverage }: Verdict): boolean {
  return outcome === 'worse' || (coverage !== undefined && coverage.interval[1] < coverage.promised)
}
