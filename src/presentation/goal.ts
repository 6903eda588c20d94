// Plain-language names for the goals, and descriptions of how well a model meets its goal.
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted, formatCount } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import { type Goal, metricInWords } from '#core/tasks/metrics'
import { describeBaseline, formatInterval, isAheadOfBaseline, isFair } from './evaluation'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'

export const goalNames: Record<Goal, string> = {
  accuracy: 'Most rows right',
  balancedAccuracy: 'Treat the classes alike',
  f1: 'Find most, with few false alarms',
  mcc: 'Agree with the truth in every class',
  rocAuc: 'Rank the likeliest first',
  averagePrecision: 'Be right at the top of the list',
  rmse: 'Smallest typical error',
  mae: 'Smallest average error',
  r2: 'Explain the most variation'
}

/** The rows are called unseen only if they were truly new to the model. */
function describeTestedRows(evaluation: Evaluation): string {
  return counted(evaluation.rows, isFair(evaluation) ? 'unseen row' : 'tested row')
}

/** Counts the right answers, and names a class whose recall is less than half of the accuracy. */
function describeRightAnswers(evaluation: Evaluation): string {
  const { classes, accuracy = 0 } = evaluation
  const right = classes.reduce((sum, { correct }) => sum + correct, 0)
  const sentence = `Gets ${formatCount(right)} of ${describeTestedRows(evaluation)} right`
  const worst = classes.filter(({ rows }) => rows > 0).reduce((a, b) => (b.recall < a.recall ? b : a))
  if (worst.recall >= accuracy / 2) return sentence
  const found = worst.correct === 0 ? 'none' : `only ${formatCount(worst.correct)}`
  return `${sentence}, but ${found} of the ${formatCount(worst.rows)} that are “${worst.name}”`
}

function describeClassOutcome(evaluation: Evaluation, target: string): string {
  const { goal, classes, rocAuc = 0 } = evaluation
  if (goal === 'accuracy' || classes.length !== 2) return describeRightAnswers(evaluation)
  const positive = classes[1]
  const condition = `whose ${target} is “${positive.name}”`
  const testedRows = describeTestedRows(evaluation)
  if (goal === 'rocAuc')
    return `Ranks a row ${condition} above one that is not, ${formatPercent(rocAuc, 0)} of the time, among ${testedRows}`
  const falseAlarms = counted(positive.predicted - positive.correct, 'false alarm')
  return `Finds ${formatCount(positive.correct)} of the ${formatCount(positive.rows)} ${condition} among ${testedRows}, with ${falseAlarms}`
}

function describeNumberOutcome(evaluation: Evaluation, target: string): string {
  const { goal, r2 = 0, mae, rmse } = evaluation
  const testedRows = describeTestedRows(evaluation)
  if (goal === 'r2' && r2 > 0)
    return `Explains ${formatPercent(r2, 0)} of the variation in ${target}, on ${testedRows}`
  const error =
    goal === 'mae'
      ? `an average error of ${formatMetric('mae', mae)}`
      : `a typical error of ${formatMetric('rmse', rmse)}`
  return `Predicts ${target} with ${error}, on ${testedRows}`
}

function compareWithBaseline(evaluation: Evaluation): string {
  if (evaluation.beatsBaseline) return isFair(evaluation) ? 'Better' : 'Looks better'
  return isAheadOfBaseline(evaluation) ? 'Not clearly better' : 'No better'
}

/**
 * Says what the model did (`outcome`), and how that compares with the baseline (`standing`). Neither has a full stop.
 */
export function describeOutcome(
  evaluation: Evaluation,
  target: string
): { outcome: string; standing: string } {
  const { goal, intervals, baseline } = evaluation
  const outcome = byTask(evaluation, {
    classify: () => describeClassOutcome(evaluation, target),
    regress: () => describeNumberOutcome(evaluation, target)
  })
  const interval = intervals[goal] ? ` (95%: ${formatInterval(goal, intervals[goal])})` : ''
  const comparison = `${formatMetric(goal, evaluation[goal])}${interval} against ${formatMetric(goal, baseline[goal])}`
  const verdict = `${compareWithBaseline(evaluation)} than ${describeBaseline(evaluation)}`
  return { outcome, standing: `${verdict}: ${metricInWords(goal)} ${comparison}` }
}
