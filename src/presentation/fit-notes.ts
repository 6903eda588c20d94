// The message, remedies and severity of every warning about a fit.
import type { Remedy } from '#core/errors'
import { MAX_LEVELS } from '#core/features/category-feature'
import { replaceTransforms } from '#core/features/transform'
import { without } from '#core/named'
import { counted, formatCount, listed, quoted, quotedList } from '#core/phrases'
import type { ModelWithoutWarnings } from '#core/pipeline/model'
import type { FitNote } from '#core/pipeline/notes'
import type { SlowFit } from '#core/pipeline/slow-fit'
import type { FitSettings, FitWarning } from '#core/settings/settings'
import { needsTarget } from '#core/tasks/by-task'
import { thresholdFor } from '#core/tasks/class-rule'
import type { WarningCode } from '#core/warning-codes'
import { describeExtremeValues } from './extreme-values'
import { describeLeakage } from './leakage'
import { formatNumber, formatPercent, formatSeconds, withRoundedNumbers } from './numbers'
import { intervalName } from './prediction-intervals'
import type { WarningTable, WarningWords } from './warning-words'

type FitRemedy = Remedy<Partial<FitSettings>>
type NoteWith<Code extends FitNote['code']> = FitNote & { code: Code }

/** A remedy changes C or γ by this factor. */
const REMEDY_FACTOR = 10
/** The ε that a remedy suggests when ε is 0 and so cannot be doubled. */
const FIRST_EPSILON = 0.1
const MAX_OTHER_FORMULAS = 4

const balanceWeights: FitRemedy = { label: 'Balance the class weights', change: { classWeights: 'balanced' } }
const useSquaredLoss: FitRemedy = { label: 'Use the squared loss', change: { loss: 'squared' } }
const standardise: FitRemedy = {
  label: 'Standardise the features',
  change: { scale: 'standard', gamma: null }
}
const turnProbabilitiesOff: FitRemedy = {
  label: 'Turn probabilities off',
  change: { probability: false, threshold: null }
}

/** Returns no remedy for a hard margin, which has no C. */
function raiseCost({ cost }: FitSettings): FitRemedy[] {
  if (cost === 'hard') return []
  const raised = cost * REMEDY_FACTOR
  return [{ label: `Raise C to ${formatNumber(raised)}`, change: { cost: raised } }]
}

/** Returns no remedy if no feature would be left. */
function leaveOut(names: string[], { features }: FitSettings): FitRemedy[] {
  const others = without(features, names)
  if (others.length === 0) return []
  return [{ label: `Leave ${names.length > 1 ? 'them' : 'it'} out`, change: { features: others } }]
}

/** Starts a sentence with “a” has, or with “a” and “b” have. */
function namesHave(names: string[]): string {
  return `${quotedList(names)} ${names.length > 1 ? 'have' : 'has'}`
}

export const fitWarningWords: WarningTable<WarningCode<'fit'>, FitNote, ModelWithoutWarnings> = {
  'give-away': {
    caution: { gravity: 'misleading' },
    describe: ({ found }, { settings }) => ({
      message: describeLeakage(found),
      remedies: leaveOut(found.columns, settings)
    })
  },

  'one-prediction': {
    caution: { gravity: 'useless', summary: 'It gives every row the same answer.' },
    describe({ name, checkedRows }, { settings, calibration, data }) {
      const rows =
        checkedRows < data.trainingRows.length
          ? `all of a sample of ${formatCount(checkedRows)} training rows`
          : 'every training row'
      const fact = `The model predicts one class, “${name}”, for ${rows}`
      if (settings.threshold !== null) {
        const output = calibration ? 'probability' : 'score'
        return {
          message: `${fact}: no ${output} lies beyond the threshold of ${formatNumber(settings.threshold)}.`,
          remedies: [{ label: 'Reset the threshold', change: { threshold: null } }]
        }
      }
      const remedies: FitRemedy[] = []
      if (settings.classWeights === 'equal') remedies.push(balanceWeights)
      if (settings.loss === 'hinge' && settings.nu === null && settings.cost !== 'hard')
        remedies.push(useSquaredLoss)
      remedies.push(...raiseCost(settings))
      return {
        message: `${fact}. Either errors cost too little (C), the other classes are too rare, or the features say nothing about them.`,
        remedies
      }
    }
  },

  unfinished: {
    caution: {
      gravity: 'flawed',
      summary: 'Its training ended early, so a finished model may predict differently.'
    },
    describe({ exit }, { settings }) {
      const usable = 'The model is usable, but unfinished: it is not the optimum.'
      if (exit === 'stopped') return { message: `The fit was stopped before it converged. ${usable}` }
      const cause =
        exit === 'time-limit'
          ? 'The time limit came before the fit converged.'
          : 'The fit did not converge: rounding errors stopped its progress.'
      const isUnscaled = settings.scale === 'none'
      const advice = isUnscaled ? 'Scaling the features' : 'A smaller C'
      return {
        message: `${cause} ${usable} ${advice} makes the problem easier.`,
        remedies: isUnscaled ? [standardise] : []
      }
    }
  },

  'extreme-target': {
    caution: {
      gravity: 'flawed',
      summary: 'A few extreme values, which may be typing mistakes, distort it and its score.'
    },
    describe({ found, areMistyped }, { settings }) {
      const canOmit = settings.extremes === 'keep' && areMistyped
      return {
        message: `${describeExtremeValues(found)} Such extreme values distort the fit and its scores. Check for a typing mistake.`,
        remedies: canOmit ? [{ label: 'Leave such rows out', change: { extremes: 'omit' } }] : []
      }
    }
  },

  'unseen-class': {
    caution: { gravity: 'flawed' },
    describe: ({ classes }) => ({
      message: `No training row has the class ${quotedList(classes)}, so the model can never predict it.`,
      remedies: [{ label: 'Split at random', change: { split: { by: 'random' } } }]
    })
  },

  'moved-threshold': {
    caution: null,
    describe(_note, { settings, fittedTarget, calibration, threshold }) {
      const consequence = needsTarget(fittedTarget)
        ? 'nearly every row would get the same class'
        : 'many more rows would be flagged than were asked for'
      const usual = thresholdFor(settings, fittedTarget, calibration !== null)
      return {
        message: `The threshold is at ${formatNumber(threshold, 3)}, because at the usual one ${consequence}.`,
        remedies: [{ label: 'Use the usual threshold', change: { threshold: usual } }]
      }
    }
  },

  'missing-target': {
    caution: null,
    describe: ({ rows }, { settings }) => ({
      message: `${counted(rows, 'row')} with no “${settings.target}” ${rows === 1 ? 'was' : 'were'} left out.`
    })
  },

  'single-row-class': {
    caution: null,
    describe({ classes }) {
      const names = quotedList(classes)
      const subject = classes.length === 1 ? `The class ${names} has` : `The classes ${names} each have`
      return {
        message: `${subject} only one training row: too few to learn from or to test on. Check for a typing mistake, add rows, or filter such rows out.`
      }
    }
  },

  'many-classes': {
    caution: null,
    describe({ classes }, { settings, data }) {
      const classCount = counted(classes.length, 'class', 'classes')
      const rowsEach = counted(data.trainingRows.length / classes.length, 'row')
      const mayBeNumber = settings.task !== null && classes.every((name) => Number.isFinite(Number(name)))
      return {
        message: `“${settings.target}” has ${classCount} of about ${rowsEach} each. Check that it is the right target; fewer, broader classes are easier to learn.`,
        remedies: mayBeNumber ? [{ label: 'Use regression', change: { task: 'regress' } }] : []
      }
    }
  },

  'rare-class': {
    caution: null,
    describe: ({ name, share }) => ({
      message: `The class “${name}” is rare (${formatPercent(share)} of the training rows), so the model may neglect it. Balanced class weights make every class count alike.`,
      remedies: [balanceWeights]
    })
  },

  unscaled: {
    caution: null,
    describe: ({ wide, narrow, ratio }) => ({
      message: `The features are unscaled, and “${wide}” varies ${formatNumber(ratio, 2)} times as much as “${narrow}”, so it drowns the others out.`,
      remedies: [standardise]
    })
  },

  'pooled-levels': {
    caution: null,
    describe({ features }, { settings }) {
      const targetMeans = features.map((column) => ({ column, kind: 'means' as const }))
      const transforms = replaceTransforms(settings.transforms, targetMeans)
      return {
        message: `${namesHave(features)} more than ${MAX_LEVELS} levels, so the rarest count as one.`,
        remedies: [{ label: 'Use target means', change: { transforms } }, ...leaveOut(features, settings)]
      }
    }
  },

  'unplaced-levels': {
    caution: null,
    describe({ feature, absent, unlisted }) {
      const sentences: string[] = []
      if (unlisted.length > 0)
        sentences.push(
          `The order of “${feature}” leaves out ${quotedList(unlisted)}, whose rows take the middle place.`
        )
      if (absent.length > 0)
        sentences.push(`No row of “${feature}” has ${quotedList(absent)}, which its transform names.`)
      return { message: sentences.join(' ') }
    }
  },

  'undefined-values': {
    caution: null,
    describe({ columns }) {
      const [first, ...others] = columns
      const otherCounts = others
        .slice(0, MAX_OTHER_FORMULAS)
        .map(({ name, rows }) => `${quoted(name)} in ${counted(rows, 'row')}`)
      const more = others.length > 0 ? ` It also happens for ${listed(otherCounts, others.length)}.` : ''
      return {
        message: `The formula for “${first.name}” gives no value in ${counted(first.rows, 'row')}, as when it divides by zero. Those cells count as missing.${more}`
      }
    }
  },

  'negative-predictions': {
    caution: null,
    describe({ rows, checkedRows }, { settings, data }) {
      const noun = checkedRows < data.trainingRows.length ? 'sampled training row' : 'training row'
      return {
        message: `“${settings.target}” is never negative, but the model predicts less than 0 for ${formatCount(rows)} of ${counted(checkedRows, noun)}.`,
        remedies: [{ label: 'Predict no less than 0', change: { floor: 'zero' } }]
      }
    }
  },

  'unranked-rows': {
    caution: null,
    describe: ({ rows }) => ({
      message: `This is a fit of a sample, so the other ${counted(rows, 'row')} are not ranked here. To screen them all, save the model and give it this dataset in Predict.`,
      remedies: [{ label: 'Use every row', change: { sampleRows: null } }]
    })
  },

  'all-support-vectors': {
    caution: null,
    describe({ cause }, { svm, data, settings }) {
      const counts = `${formatCount(svm.vectors.rows)} of ${formatCount(data.trainingRows.length)}`
      const fact = `Nearly every training row is a support vector (${counts}).`
      if (cause === 'gamma' && 'gamma' in svm.kernel) {
        const gamma = Number((svm.kernel.gamma / REMEDY_FACTOR).toPrecision(2))
        return {
          message: `${fact} γ is probably too large: each row reaches only itself, and the model memorises them.`,
          remedies: [{ label: `Lower γ to ${formatNumber(gamma)}`, change: { gamma } }]
        }
      }
      if (cause === 'epsilon') {
        const epsilon = settings.epsilon > 0 ? 2 * settings.epsilon : FIRST_EPSILON
        return {
          message: `${fact} The tube (ε) is narrow beside the model’s errors, which makes the model large.`,
          remedies: [{ label: `Widen ε to ${formatNumber(epsilon)}`, change: { epsilon } }]
        }
      }
      return {
        message: `${fact} The margin takes in almost everything: C is too small, or the features do not separate the classes.`,
        remedies: raiseCost(settings)
      }
    }
  },

  'flat-probabilities': {
    caution: null,
    describe: ({ classes }) => ({
      message: `On unseen rows the scores do not tell ${quotedList(classes)} apart, so the probabilities between them are just their shares of the rows.`,
      remedies: [turnProbabilitiesOff]
    })
  },

  'rough-probabilities': {
    caution: null,
    describe({ classes, least }) {
      const them = classes.length > 1 ? 'those classes' : 'that class'
      return {
        message: `${namesHave(classes)} fewer than ${least} training rows, so the probabilities of ${them} are rough. The other classes are not affected.`
      }
    }
  },

  'no-probabilities': {
    caution: null,
    describe: (note) => ({
      message: `This model gives no probabilities: ${whyNoProbabilities(note)}.`,
      remedies: [turnProbabilitiesOff]
    })
  },

  'no-range': {
    caution: null,
    describe({ least }, { settings }) {
      const cause =
        least === null
          ? 'The fits that measure its errors did not finish'
          : `A ${intervalName(settings.interval ?? 0)} needs at least ${counted(least, 'training row')}`
      return {
        message: `This model gives no prediction intervals. ${cause}.`,
        remedies: [{ label: 'Turn intervals off', change: { interval: null } }]
      }
    }
  }
}

function whyNoProbabilities(note: NoteWith<'no-probabilities'>): string {
  switch (note.cause) {
    case 'rows':
      return `there are too few rows to calibrate them. Two classes need ${note.least} training rows, and ${namesHave(note.classes)} fewer`
    case 'folds':
      return 'the folds left too few rows of some class to calibrate them'
    case 'unfinished':
      return 'the fits that calibrate them did not finish'
  }
}

export function describeFitNote(note: FitNote, model: ModelWithoutWarnings): FitWarning {
  const words: WarningWords<FitNote, ModelWithoutWarnings> = fitWarningWords[note.code]
  const { message, remedies } = words.describe(note, model)
  if (!remedies) return { code: note.code, message }
  return { code: note.code, message, remedies: remedies.map(withRoundedNumbers) }
}

export function describeSlowFit(slowFit: SlowFit): FitWarning {
  const { rows, seconds, foldSeconds, sampleRows, basis, linearIsQuicker } = slowFit
  const remedies: FitRemedy[] = []
  if (basis !== null)
    remedies.push({
      label: `Fit all rows on a basis of ${formatCount(basis)}`,
      change: { basis, loss: 'squared' }
    })
  remedies.push({ label: `Fit a sample of ${formatCount(sampleRows)} rows`, change: { sampleRows } })
  if (linearIsQuicker)
    remedies.push({ label: 'Use the linear kernel', change: { kernel: 'linear', solver: 'auto' } })
  const folds = foldSeconds > 0 ? `, and cross-validation ${formatSeconds(foldSeconds)} more` : ''
  return {
    code: 'slow-fit',
    message: `Fitting ${counted(rows, 'row')} with these settings may take about ${formatSeconds(seconds)}${folds}. You can stop at any time and keep what is done.`,
    remedies
  }
}

/** Returns a clause without a full stop, for the caller to continue. */
export function describeSlowFolds(seconds: number): string {
  return `Cross-validation may take about ${formatSeconds(seconds)}`
}
