import type { Evaluation } from '#core/evaluate/evaluation'
import { counted, formatCount } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import { type Goal, leadIn, metricInWords } from '#core/tasks/metrics'
import { describeBaseline, formatInterval, isFair } from './evaluation'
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

function classOutcome({ goal, classes, rows, accuracy = 0, rocAuc = 0 }: Evaluation, target: string): string {
  const unseen = counted(rows, 'unseen row')
  if (goal === 'accuracy' || classes.length !== 2) {
    const right = classes.reduce((sum, { correct }) => sum + correct, 0)
    const worst = classes.filter((own) => own.rows > 0).reduce((a, b) => (b.recall < a.recall ? b : a))
    const weakest =
      worst.recall < accuracy / 2
        ? `, but only ${formatCount(worst.correct)} of the ${formatCount(worst.rows)} that are “${worst.name}”`
        : ''
    return `Gets ${formatCount(right)} of ${unseen} right${weakest}`
  }
  const { name, rows: members, correct, predicted } = classes[1]
  if (goal === 'rocAuc')
    return `Ranks a row whose ${target} is “${name}” above one that is not, ${formatPercent(rocAuc, 0)} of the time, among ${unseen}`
  return `Finds ${formatCount(correct)} of the ${formatCount(members)} whose ${target} is “${name}” among ${unseen}, with ${counted(predicted - correct, 'false alarm')}`
}

/** How good a model is: what it did, and then how that stands by its goal. Neither ends in a full stop. */
export function describeOutcome(scores: Evaluation, target: string): { outcome: string; standing: string } {
  const { goal, intervals, baseline, beatsBaseline, rows } = scores
  const outcome = byTask(scores, {
    classify: () => classOutcome(scores, target),
    regress: () =>
      goal === 'r2' && (scores.r2 ?? 0) > 0
        ? `Explains ${formatPercent(scores.r2 ?? 0, 0)} of the variation in ${target}, on ${counted(rows, 'unseen row')}`
        : `Predicts ${target} with ${goal === 'mae' ? `an average error of ${formatMetric(goal, scores.mae)}` : `a typical error of ${formatMetric('rmse', scores.rmse)}`}, on ${counted(rows, 'unseen row')}`
  })
  const ahead = leadIn(goal, scores[goal] ?? 0, baseline[goal] ?? 0) > 0
  const verdict = beatsBaseline ? 'Better' : ahead ? 'Not clearly better' : 'No better'
  const range = intervals[goal] ? ` (95%: ${formatInterval(goal, intervals[goal])})` : ''
  return {
    outcome: isFair(scores) ? outcome : outcome.replace('unseen row', 'tested row'),
    standing: `${isFair(scores) || !beatsBaseline ? verdict : 'Looks better'} than ${describeBaseline(scores)}: ${metricInWords(goal)} ${formatMetric(goal, scores[goal])}${range} against ${formatMetric(goal, baseline[goal])}`
  }
}
