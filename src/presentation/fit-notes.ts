import type { Remedy } from '#core/errors'
import { MOST_LEVELS } from '#core/features/category-feature'
import { replaceTransforms, type Transform } from '#core/features/transform'
import { without } from '#core/named'
import { counted, formatCount, quotedList } from '#core/phrases'
import type { UnwordedModel } from '#core/pipeline/model'
import type { FitNote } from '#core/pipeline/notes'
import type { SlowFit } from '#core/pipeline/slow-fit'
import type { FitSettings, FitWarning } from '#core/settings/settings'
import type { ExitReason } from '#core/svm/svm'
import { findsOutliers } from '#core/tasks/by-task'
import { thresholdFor } from '#core/tasks/class-rule'
import { describeExtremeValues } from './extreme-values'
import { describeLeakage } from './leakage'
import { formatNumber, formatPercent, formatSeconds } from './numbers'

type Change = Remedy<Partial<FitSettings>>
type Worded = [message: string, ...remedies: (Change | false)[]]

const balance: Change = { label: 'Balance the class weights', change: { classWeights: 'balanced' } }
const squareLoss: Change = { label: 'Use the squared loss', change: { loss: 'squared' } }
const standardise: Change = { label: 'Standardise the features', change: { scale: 'standard', gamma: null } }
const noProbabilities: Change = {
  label: 'Turn probabilities off',
  change: { probability: false, threshold: null }
}

function raiseCost({ cost }: FitSettings): Change | false {
  return (
    cost !== 'hard' && {
      label: `Raise C to ${formatNumber(cost * 10)}`,
      change: { cost: Number((cost * 10).toPrecision(6)) }
    }
  )
}

function leaveOut(names: string[], { features }: FitSettings): Change | false {
  const others = without(features, names)
  return (
    others.length > 0 && {
      label: `Leave ${names.length > 1 ? 'them' : 'it'} out`,
      change: { features: others }
    }
  )
}

function withTransformsOf({ transforms }: FitSettings, columns: string[], kind: 'means'): Transform[] {
  return replaceTransforms(
    transforms,
    columns.map((column) => ({ column, kind }))
  )
}

const have = (names: string[]): string => `${quotedList(names)} ${names.length > 1 ? 'have' : 'has'}`

function warningOf(code: string, [message, ...remedies]: Worded): FitWarning {
  return { code, message, ...(remedies.length > 0 && { remedies: remedies.filter((remedy) => !!remedy) }) }
}

export function describeFitNote(note: FitNote, model: UnwordedModel): FitWarning {
  return warningOf(note.code, wordsFor(note, model))
}

function wordsFor(note: FitNote, model: UnwordedModel): Worded {
  const { settings } = model
  const rows = model.data.trainingRows.length
  switch (note.code) {
    case 'unfinished':
      return unfinished(note.exit, settings)
    case 'moved-threshold':
      return [
        `The threshold is at ${formatNumber(model.threshold, 3)}, because at the usual one ${findsOutliers(model.fittedTarget) ? 'many more rows would be flagged than were asked for' : 'nearly every row would get the same class'}.`,
        {
          label: 'Use the usual threshold',
          change: { threshold: thresholdFor(settings, model.fittedTarget, !!model.calibration) }
        }
      ]
    case 'give-away':
      return [describeLeakage(note.found), leaveOut(note.found.columns, settings)]
    case 'missing-target':
      return [
        `${counted(note.rows, 'row')} with no “${settings.target}” ${note.rows === 1 ? 'was' : 'were'} left out.`
      ]
    case 'unseen-class':
      return [
        `No training row has the class ${quotedList(note.classes)}, so the model can never predict it.`,
        { label: 'Split at random', change: { split: { by: 'random' } } }
      ]
    case 'single-row-class': {
      const [noun, verb] = note.classes.length === 1 ? ['class', 'has'] : ['classes', 'each have']
      return [
        `The ${noun} ${quotedList(note.classes)} ${verb} only one training row: too few to learn from or to test on. Check for a typing mistake, add rows, or filter such rows out.`
      ]
    }
    case 'many-classes':
      return [
        `“${settings.target}” has ${counted(note.classes.length, 'class', 'classes')} of about ${counted(rows / note.classes.length, 'row')} each. Check that it is the right target; fewer, broader classes are easier to learn.`,
        settings.task !== null &&
          note.classes.every((name) => Number.isFinite(Number(name))) && {
            label: 'Use regression',
            change: { task: 'regress' }
          }
      ]
    case 'rare-class':
      return [
        `The class “${note.name}” is rare (${formatPercent(note.share)} of the training rows), so the model may neglect it. Balanced class weights make every class count alike.`,
        balance
      ]
    case 'unscaled':
      return [
        `The features are unscaled, and “${note.wide}” varies ${formatNumber(note.ratio, 2)} times as much as “${note.narrow}”, so it drowns the others out.`,
        standardise
      ]
    case 'pooled-levels':
      return [
        `${have(note.features)} more than ${MOST_LEVELS} levels, so the rarest count as one.`,
        {
          label: 'Use target means',
          change: { transforms: withTransformsOf(settings, note.features, 'means') }
        },
        leaveOut(note.features, settings)
      ]
    case 'unplaced-levels': {
      const { feature, absent, unlisted } = note
      const sentences = [
        unlisted.length > 0 &&
          `The order of “${feature}” leaves out ${quotedList(unlisted)}, whose rows take the middle place.`,
        absent.length > 0 && `No row of “${feature}” has ${quotedList(absent)}, which its transform names.`
      ]
      return [sentences.filter(Boolean).join(' ')]
    }
    case 'undefined-values': {
      const [{ name, rows: count }, ...others] = note.columns
      const more = others.length > 0 ? ` So it is with ${quotedList(others.map((other) => other.name))}.` : ''
      return [
        `The formula for “${name}” gives no value in ${counted(count, 'row')}, as when it divides by zero, which leaves a gap.${more}`
      ]
    }
    case 'negative-predictions':
      return [
        `“${settings.target}” is never negative, but the model predicts less than 0 for ${formatCount(note.rows)} of ${counted(note.checkedRows, note.checkedRows < rows ? 'sampled training row' : 'training row')}.`,
        { label: 'Predict no less than 0', change: { floor: 'zero' } }
      ]
    case 'one-prediction': {
      const which =
        note.checkedRows < rows
          ? `all of a sample of ${formatCount(note.checkedRows)} training rows`
          : 'every training row'
      if (settings.threshold !== null)
        return [
          `The model predicts one class, “${note.name}”, for ${which}: no ${model.calibration ? 'probability' : 'score'} lies beyond the threshold of ${formatNumber(settings.threshold)}.`,
          { label: 'Reset the threshold', change: { threshold: null } }
        ]
      return [
        `The model predicts one class, “${note.name}”, for ${which}. Either errors cost too little (C), the other classes are too rare, or the features say nothing about them.`,
        settings.classWeights === 'equal' && balance,
        settings.loss === 'hinge' && settings.nu === null && settings.cost !== 'hard' && squareLoss,
        raiseCost(settings)
      ]
    }
    case 'unranked-rows':
      return [
        `This is a fit of a sample, so the other ${counted(note.rows, 'row')} are not ranked here. To screen them all, save the model and give it this dataset in Predict.`,
        { label: 'Use every row', change: { sampleRows: null } }
      ]
    case 'all-support-vectors':
      return allSupportVectors(note.cause, model)
    case 'flat-probabilities':
      return [
        `On unseen rows the scores do not tell ${quotedList(note.classes)} apart, so the probabilities between them are just their shares of the rows.`,
        noProbabilities
      ]
    case 'rough-probabilities':
      return [
        `${have(note.classes)} fewer than ${note.least} training rows, so the probabilities of ${note.classes.length > 1 ? 'those classes' : 'that class'} are rough. The others’ are sound.`
      ]
    case 'extreme-target':
      return [
        `${describeExtremeValues(note.found)} So far out, a value distorts the fit and its scores. Check for a typing mistake.`,
        settings.extremes === 'keep' &&
          note.areMistyped && { label: 'Leave such rows out', change: { extremes: 'omit' } }
      ]
    case 'no-range': {
      const cause =
        note.least === null
          ? 'the fits that measure its errors did not finish'
          : `so sure a range takes the errors of at least ${counted(note.least, 'training row')}, each left out of a fit`
      return [
        `This model gives no ranges: ${cause}.`,
        { label: 'Turn ranges off', change: { interval: null } }
      ]
    }
    case 'no-probabilities': {
      const cause =
        note.cause === 'rows'
          ? `there are too few rows to calibrate them. Two classes need ${note.least} training rows, and ${have(note.classes)} fewer`
          : note.cause === 'folds'
            ? 'the folds left too few rows of some class to calibrate them'
            : 'the fits that calibrate them did not finish'
      return [`This model gives no probabilities: ${cause}.`, noProbabilities]
    }
  }
}

function unfinished(exit: ExitReason, { scale }: FitSettings): Worded {
  const usable = 'The model is usable, but unfinished: it is not the optimum.'
  if (exit === 'stopped') return [`The fit was stopped before it converged. ${usable}`]
  const advice = scale === 'none' ? 'Scaling the features' : 'A smaller C'
  const cause =
    exit === 'time-limit'
      ? 'The time limit came before the fit converged.'
      : 'The fit did not converge: rounding errors stopped its progress.'
  return [`${cause} ${usable} ${advice} makes the problem easier.`, scale === 'none' && standardise]
}

function allSupportVectors(
  cause: 'gamma' | 'epsilon' | 'cost',
  { svm: { vectors, kernel }, data, settings }: UnwordedModel
): Worded {
  const fact = `Nearly every training row is a support vector (${formatCount(vectors.rows)} of ${formatCount(data.trainingRows.length)}).`
  if (cause === 'gamma' && 'gamma' in kernel) {
    const gamma = Number((kernel.gamma / 10).toPrecision(2))
    return [
      `${fact} γ is probably too large: each row reaches only itself, and the model memorises them.`,
      { label: `Lower γ to ${formatNumber(gamma)}`, change: { gamma } }
    ]
  }
  const epsilon = settings.epsilon * 2 || 0.1
  return cause === 'epsilon'
    ? [
        `${fact} The tube (ε) is narrow beside the model’s errors, which makes the model large.`,
        { label: `Widen ε to ${formatNumber(epsilon)}`, change: { epsilon } }
      ]
    : [
        `${fact} The margin takes in almost everything: C is too small, or the features do not separate the classes.`,
        raiseCost(settings)
      ]
}

export function describeSlowFit({
  rows,
  seconds,
  foldSeconds,
  sampleRows,
  basis,
  linearIsQuicker
}: SlowFit): FitWarning {
  const folds = foldSeconds > 0 ? `, and cross-validation ${formatSeconds(foldSeconds)} more` : ''
  return warningOf('slow-fit', [
    `Fitting ${counted(rows, 'row')} with these settings may take about ${formatSeconds(seconds)}${folds}. You can stop at any time and keep what is done.`,
    basis !== null && {
      label: `Fit all rows on a basis of ${formatCount(basis)}`,
      change: { basis, loss: 'squared' }
    },
    { label: `Fit a sample of ${formatCount(sampleRows)} rows`, change: { sampleRows } },
    linearIsQuicker && { label: 'Use the linear kernel', change: { kernel: 'linear', solver: 'auto' } }
  ])
}

export function describeSlowFolds(seconds: number): string {
  return `Cross-validation may take about ${formatSeconds(seconds)}`
}
