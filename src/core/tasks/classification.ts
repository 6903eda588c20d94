// The classification task. task.ts describes each step.
import { MarginError } from '../errors'
import type { Response } from '../features/feature-kind'
import { type Dependence, wilsonInterval } from '../numeric/intervals'
import { meanOf, sumOf } from '../numeric/statistics'
import type { Formulation } from '../svm/engine'
import { alignClasses } from './align-classes'
import { averagedClasses, effectiveRowsByClass, mistakes } from './class-metrics'
import { twoClassDecision } from './class-rule'
import { indexOfClass, readClassTarget } from './class-target'
import { type ClassCounts, confusionOf, countsOf } from './confusion'
import type { Decision } from './decision'
import type { DecisionRule, FittedClasses } from './fitted-target'
import { type Goal, keepFinite, type MetricIntervals, type MetricValues } from './metrics'
import type { ClassPredictions } from './predictions'
import { trainingWeights } from './row-weights'
import { type ClassTarget, countByClass, weightByClass } from './target'
import type { Baseline, OutputColumn, OutputSettings, Task, TaskSettings } from './task'
import type { ClassTestPredictions } from './test-predictions'

export const classification: Task<'classify'> = {
  readTarget: readClassTarget,
  canTrainOn: (target, rows) => weightByClass(target, rows).filter((weight) => weight > 0).length > 1,
  formulate,
  responses,
  marksDepartures: false,
  decision,
  usualGoal: 'accuracy',
  outputs,
  test: (target, rows, predictions) => ({
    ...alignClasses(predictions, target.classes),
    rows,
    actual: rows.map((row) => target.labels[row])
  }),
  losses: mistakes,
  baseline
}

function formulate(
  target: ClassTarget,
  rows: Int32Array,
  settings: TaskSettings
): { fittedTarget: FittedClasses; formulation: Formulation } {
  const rowWeights = trainingWeights(target, rows)
  const allCounts = countByClass(target, rows)
  const classTotals = weightByClass(target, rows)
  const presentLabels = [...classTotals.keys()].filter((label) => classTotals[label] > 0)
  const classes = presentLabels.map((label) => target.classes[label])
  if (classes.length < 2) {
    const subject = rowWeights ? 'The training rows that have any weight' : 'The training rows'
    throw new MarginError(
      'one-class',
      `${subject} hold only one class of “${target.name}”, “${classes[0]}”. Hold out fewer rows, or split them another way.`
    )
  }
  const counts = presentLabels.map((label) => allCounts[label])
  const chosenWeights = chosenClassWeights(target, settings)
  const weights = presentLabels.map((label) =>
    settings.classWeights === 'balanced'
      ? sumOf(classTotals) / (classes.length * classTotals[label])
      : chosenWeights[label]
  )
  // The solver numbers only the classes that are present.
  const solverLabels = target.classes.map((_, label) => presentLabels.indexOf(label))
  const labels = rows.map((row) => solverLabels[target.labels[row]])
  const shared = { labels, classWeights: weights, rowWeights }
  const { nu } = settings
  return {
    fittedTarget: { task: 'classify', name: target.name, classes, counts, weights },
    formulation:
      nu === null ? { kind: 'c-classification', ...shared } : { kind: 'nu-classification', ...shared, nu }
  }
}

/** Returns the weight that the user set for each class of the target. The default is 1. */
function chosenClassWeights(target: ClassTarget, { classWeights }: TaskSettings): number[] {
  const weights = target.classes.map(() => 1)
  if (Array.isArray(classWeights)) {
    for (const { name, weight } of classWeights)
      weights[indexOfClass(target.name, target.classes, name)] = weight
  }
  return weights
}

/** Each response is 1 for the rows of one class, and 0 for the rest. */
function responses({ classes, labels }: ClassTarget, rows: Int32Array): Response[] {
  const presentLabels = [...new Set(rows.map((row) => labels[row]))].sort((a, b) => a - b)
  // With two classes, one response is enough, since the two shares add up to 1.
  const encodedLabels = presentLabels.length === 2 ? [presentLabels[1]] : presentLabels
  return encodedLabels.map((label) => ({
    name: `share of ${classes[label]}`,
    values: Float64Array.from(rows, (row) => (labels[row] === label ? 1 : 0))
  }))
}

function decision({ classes }: FittedClasses, rule: DecisionRule): Decision {
  if (classes.length === 2) return twoClassDecision(classes, rule)
  return { form: 'oneVsOne', classes, calibration: rule.calibration, labelWeights: rule.labelWeights }
}

function outputs(predictions: ClassPredictions, { classScores }: OutputSettings): OutputColumn[] {
  const { classes, labels, scores, votes, probabilities, gains } = predictions
  const columnForEachClass = (role: 'score' | 'probability', values: Float64Array): OutputColumn[] =>
    classes.map((name, label) => ({
      name: `${role}_${name}`,
      role,
      numeric: true,
      value: (row) => values[row * classes.length + label]
    }))
  const columns: OutputColumn[] = [
    { name: 'prediction', role: 'prediction', numeric: false, value: (row) => classes[labels[row]] }
  ]
  if (scores) columns.push({ name: 'score', role: 'score', numeric: true, value: (row) => scores[row] })
  if (votes && classScores) columns.push(...columnForEachClass('score', votes))
  if (probabilities) columns.push(...columnForEachClass('probability', probabilities))
  if (gains) columns.push({ name: 'expected_gain', role: 'score', numeric: true, value: (row) => gains[row] })
  return columns
}

function baseline(
  tested: ClassTestPredictions,
  goal: Goal,
  intervals: MetricIntervals,
  dependence: Dependence
): Baseline {
  // The reported counts are unweighted. Precision, recall and F1 use the row weights.
  const weightedCounts = countsOf(confusionOf(tested))
  const confusion = confusionOf({ ...tested, weights: undefined })
  const trials = effectiveRowsByClass(tested, dependence)
  const classes = countsOf(confusion).map(({ rows, predicted, correct }, label) => ({
    name: tested.classes[label],
    ...weightedCounts[label],
    rows,
    predicted,
    correct,
    recallInterval: wilsonInterval(weightedCounts[label].recall, trials[label])
  }))

  const constantMetrics = constantPredictorMetrics(weightedCounts, tested.probabilities !== null)
  // With two classes, F1 measures only the positive class. Always predicting the negative class would give 0.
  const bestLabel = goal === 'f1' && classes.length === 2 ? 1 : commonestLabel(weightedCounts)
  const modelLowerBound = intervals[goal]?.[0] ?? -Infinity
  return {
    baseline: constantMetrics,
    baselinePrediction: tested.classes[bestLabel],
    beatsBaseline: modelLowerBound > (constantMetrics[goal] ?? Infinity),
    classes,
    confusion
  }
}

function commonestLabel(counts: ClassCounts[]): number {
  const sizes = counts.map(({ rows }) => rows)
  return sizes.indexOf(Math.max(...sizes))
}

/** Returns the best value of each metric that a model can reach by giving every row the same answer. */
function constantPredictorMetrics(counts: ClassCounts[], hasProbabilities: boolean): MetricValues {
  const total = sumOf(counts.map(({ rows }) => rows))
  const present = counts.filter(({ rows }) => rows > 0)
  const commonest = counts[commonestLabel(counts)]
  const f1IfAlwaysPredicted = ({ rows }: ClassCounts): number => (2 * rows) / (rows + total)
  const canRank = present.length > 1
  const averagedShares = averagedClasses(counts)
    .filter(({ rows }) => rows > 0)
    .map(({ rows }) => rows / total)
  const entropy = sumOf(present.map(({ rows }) => (rows / total) * Math.log(total / rows)))
  return keepFinite({
    accuracy: commonest.rows / total,
    balancedAccuracy: 1 / present.length,
    f1:
      counts.length === 2 ? f1IfAlwaysPredicted(counts[1]) : f1IfAlwaysPredicted(commonest) / present.length,
    mcc: 0,
    rocAuc: canRank ? 0.5 : null,
    averagePrecision: canRank ? meanOf(averagedShares) : null,
    logLoss: hasProbabilities ? entropy : null
  })
}
