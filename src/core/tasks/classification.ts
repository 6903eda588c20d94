import { MarginError } from '../errors'
import { type Dependence, wilson } from '../numeric/intervals'
import { meanOf, sumOf } from '../numeric/statistics'
import type { Formulation } from '../svm/engine'
import { effectiveRowsByClass, judgedClasses, mistakes } from './class-metrics'
import { alignClasses, manyClasses, twoClasses } from './class-rule'
import { classTarget, indexOfClass } from './class-target'
import { confusionOf, countsOf } from './confusion'
import type { FittedClasses } from './fitted-target'
import { definedOf, type Goal, type MetricIntervals } from './metrics'
import type { ClassPredictions } from './predictions'
import { trainingWeights } from './row-weights'
import { type ClassTarget, countByClass, weightByClass } from './target'
import type { Baseline, OutputColumn, OutputSettings, Task, TaskSettings } from './task'
import type { ClassTestPredictions } from './test-predictions'

export const classification: Task<'classify'> = {
  readTarget: classTarget,
  canTrainOn: (target, rows) => weightByClass(target, rows).filter((sum) => sum > 0).length > 1,
  formulate,
  predict: (fitted, rule, scores) =>
    fitted.classes.length === 2 ? twoClasses(fitted, rule, scores) : manyClasses(fitted, rule, scores),
  outputs,
  test: (target, rows, predictions) => ({
    ...alignClasses(predictions, target.classes),
    rows,
    actual: rows.map((row) => target.labels[row])
  }),
  losses: mistakes,
  usualGoal: 'accuracy',
  baseline
}

function outputs(
  { classes, labels, scores, votes, probabilities }: ClassPredictions,
  { classScores }: OutputSettings
): OutputColumn[] {
  const columns: OutputColumn[] = [
    { name: 'prediction', role: 'prediction', numeric: false, value: (row) => classes[labels[row]] }
  ]
  if (scores) columns.push({ name: 'score', role: 'score', numeric: true, value: (row) => scores[row] })
  const byClass = (role: 'score' | 'probability', values: Float64Array | null): OutputColumn[] =>
    values
      ? classes.map((name, label) => ({
          name: `${role}_${name}`,
          role,
          numeric: true,
          value: (row) => values[row * classes.length + label]
        }))
      : []
  return [
    ...columns,
    ...byClass('score', classScores ? votes : null),
    ...byClass('probability', probabilities)
  ]
}

function formulate(
  target: ClassTarget,
  rows: Int32Array,
  settings: TaskSettings
): { fittedTarget: FittedClasses; formulation: Formulation } {
  const rowWeights = trainingWeights(target, rows)
  const allCounts = countByClass(target, rows)
  const sums = weightByClass(target, rows)
  const present = [...sums.keys()].filter((label) => sums[label] > 0)
  const classes = present.map((label) => target.classes[label])
  if (present.length < 2) {
    throw new MarginError(
      'one-class',
      `The training rows ${rowWeights ? 'that have any weight ' : ''}hold only one class of “${target.name}”, “${classes[0]}”. Hold out fewer rows, or split them another way.`
    )
  }
  const counts = present.map((label) => allCounts[label])
  const given = givenWeights(target, settings)
  const weights = present.map((label) =>
    settings.classWeights === 'balanced' ? sumOf(sums) / (present.length * sums[label]) : given[label]
  )
  const renumbered = target.classes.map((_, label) => present.indexOf(label))
  const labels = rows.map((row) => renumbered[target.labels[row]])
  const shared = { labels, classWeights: weights, rowWeights }
  const { nu } = settings
  return {
    fittedTarget: { task: 'classify', name: target.name, classes, counts, weights },
    formulation:
      nu === null ? { kind: 'c-classification', ...shared } : { kind: 'nu-classification', ...shared, nu }
  }
}

function givenWeights(target: ClassTarget, { classWeights }: TaskSettings): number[] {
  const weights = target.classes.map(() => 1)
  if (Array.isArray(classWeights)) {
    for (const { name, weight } of classWeights)
      weights[indexOfClass(target.name, target.classes, name)] = weight
  }
  return weights
}

function baseline(
  tested: ClassTestPredictions,
  goal: Goal,
  intervals: MetricIntervals,
  dependence: Dependence
): Baseline {
  const weighted = countsOf(confusionOf(tested))
  const total = sumOf(weighted.map(({ rows }) => rows))
  const present = weighted.filter(({ rows }) => rows > 0)
  const commonest = present.reduce((best, entry) => (entry.rows > best.rows ? entry : best))
  const constantF1 = ({ rows }: { rows: number }): number => (2 * rows) / (rows + total)
  const ranked = present.length > 1
  const constant = definedOf({
    accuracy: commonest.rows / total,
    balancedAccuracy: 1 / present.length,
    f1: weighted.length === 2 ? constantF1(weighted[1]) : constantF1(commonest) / present.length,
    mcc: 0,
    rocAuc: ranked ? 0.5 : null,
    averagePrecision: ranked
      ? meanOf(judgedClasses(weighted).flatMap(({ rows }) => (rows > 0 ? [rows / total] : [])))
      : null,
    logLoss: tested.probabilities && sumOf(present.map(({ rows }) => (rows / total) * Math.log(total / rows)))
  })
  // Counts are of rows, and shares are by weight.
  const confusion = confusionOf({ ...tested, weights: undefined })
  const trials = effectiveRowsByClass(tested, dependence)
  const classes = countsOf(confusion).map(({ rows, predicted, correct }, label) => ({
    name: tested.classes[label],
    ...weighted[label],
    rows,
    predicted,
    correct,
    recallInterval: wilson(weighted[label].recall, trials[label])
  }))
  const bestAnswer = goal === 'f1' && weighted.length === 2 ? 1 : weighted.indexOf(commonest)
  return {
    baseline: constant,
    baselinePrediction: tested.classes[bestAnswer],
    beatsBaseline: (intervals[goal]?.[0] ?? -Infinity) > (constant[goal] ?? Infinity),
    classes,
    confusion
  }
}
