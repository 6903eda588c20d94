// The bar charts that rank a model's features: by permutation importance, and by the weights of a linear model.
import type { Importance } from '#core/explain/importance'
import type { LinearWeights } from '#core/explain/linear-weights'
import type { Scaling } from '#core/features/feature-kind'
import { counted, formatCount } from '#core/phrases'
import { byTask, isRegression } from '#core/tasks/by-task'
import { type FittedTarget, loggedName } from '#core/tasks/fitted-target'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { formatDifference } from '../evaluation'
import { formatMetric } from '../metrics'
import { scalingNames } from '../model'
import { formatNumber } from '../numbers'
import type { BarChartDescription } from './description'
import { classStyle, type Palette } from './styles'

/** `folds` is the number of folds. It is null for held-out rows, and undefined if the source of the rows is unknown. */
type ImportanceWithFolds = Importance & { folds?: number | null }

function describeShuffledRows({ rows, unseenRows, folds }: ImportanceWithFolds): string {
  const sample = rows < unseenRows ? `a sample of ${formatCount(rows)} of ` : ''
  if (folds === null) return sample + counted(unseenRows, 'held-out row')
  const inFolds = folds === undefined ? '' : ` in ${counted(folds, 'fold')}`
  return `${sample}${counted(unseenRows, 'row')}${inFolds}, each scored by a fit that had not seen it`
}

export function importanceChart(
  importance: ImportanceWithFolds,
  colours: { bar: string; whisker: string }
): BarChartDescription {
  const { metric, score, features, shuffles } = importance
  const { unit, higherIsBetter } = metrics[metric]
  const change = `${higherIsBetter ? 'Fall' : 'Rise'} in ${metricInWords(metric)}`
  // A change in a share is given in percentage points.
  const inPoints = unit === 'share'
  const factor = inPoints ? 100 : 1
  return {
    title: 'Permutation importance',
    caption: `On ${describeShuffledRows(importance)}. Unshuffled ${metricInWords(metric)}: ${formatMetric(metric, score)}.`,
    axisTitle: `${change} when shuffled${inPoints ? ', in points' : ''}`,
    bars: features.map((feature) => {
      const value = factor * feature.loss
      const spread = factor * feature.spread
      return {
        name: feature.name,
        value,
        spread,
        colour: colours.bar,
        valueText: (value < 0 ? '−' : '') + formatDifference(metric, feature.loss),
        tooltip: `${change}: ${formatNumber(value, 3)} ± ${formatNumber(spread, 2)}${inPoints ? ' points' : ''}`
      }
    }),
    legend: [
      { text: `mean of ${counted(shuffles, 'shuffle')}`, colour: colours.bar },
      { text: '± 1 standard deviation', colour: colours.whisker, line: true }
    ]
  }
}

export interface WeightsContext {
  fittedTarget: FittedTarget
  scaling: Scaling
  /** The negative and the positive class of the machine whose weights these are, if it has classes. */
  pair: readonly number[] | null
  palette: Palette
}

/** Says what a negative weight means, and then what a positive one does. */
function weightLegend({ fittedTarget, pair, palette }: WeightsContext): BarChartDescription['legend'] {
  const [blue, orange] = palette
  return byTask(fittedTarget, {
    classify: ({ classes }) =>
      (pair ?? [0, 1]).map((label) => ({
        text: `towards ${classes[label]}`,
        colour: classStyle(palette, label).colour
      })),
    regress: () => [
      { text: 'lowers the prediction', colour: orange },
      { text: 'raises the prediction', colour: blue }
    ],
    outliers: () => [
      { text: 'towards usual', colour: blue },
      { text: 'towards unusual', colour: orange }
    ]
  })
}

function weightsCaption({ fittedTarget, scaling }: WeightsContext): string {
  const caption =
    scaling === 'none'
      ? 'The numbers are unscaled, so a weight’s size depends on its column’s units.'
      : `Numbers are ${scalingNames[scaling]}. A category has a weight for each level.`
  if (!isRegression(fittedTarget) || !fittedTarget.log) return caption
  return `${caption} The model predicts ${loggedName(fittedTarget)}, so a weight of 0.01 in your units is a change of about 1%.`
}

/** Sorts the terms by the absolute value of their prepared weights, largest first. */
export function largestWeightsFirst(terms: LinearWeights['terms']): LinearWeights['terms'] {
  return terms.toSorted((a, b) => Math.abs(b.prepared) - Math.abs(a.prepared))
}

export function weightsChart(terms: LinearWeights['terms'], context: WeightsContext): BarChartDescription {
  const legend = weightLegend(context)
  const [negative, positive] = legend
  return {
    title: 'Weights of the linear model',
    caption: weightsCaption(context),
    axisTitle: 'Weight θ of the prepared column',
    bars: largestWeightsFirst(terms).map(({ name, prepared, original }) => ({
      name,
      value: prepared,
      spread: 0,
      colour: prepared > 0 ? positive.colour : negative.colour,
      valueText: formatNumber(prepared, 3),
      tooltip: `θ = ${formatNumber(prepared)}, or ${formatNumber(original)} in your units`
    })),
    legend
  }
}
