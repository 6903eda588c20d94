// The message, remedies and severity of every warning about an evaluation.
import type { OutOfFold } from '#core/evaluate/cross-validation'
import type { Evaluation, TestMetrics } from '#core/evaluate/evaluation'
import { metricWarnings, type ScoreWarning } from '#core/evaluate/score-warnings'
import { counted, formatCount, quotedList } from '#core/phrases'
import type { FitWarning } from '#core/settings/settings'
import { metricInWords } from '#core/tasks/metrics'
import type { WarningCode } from '#core/warning-codes'
import { describeBaseline, flattersScore, formatInterval, isAheadOfBaseline } from './evaluation'
import { formatMetric } from './metrics'
import { formatPercent } from './numbers'
import { describeCoverage } from './prediction-intervals'
import { describeTuning } from './search'
import type { Caution, WarningTable, WarningWords } from './warning-words'

/** Excludes "no-folds", which replaces an evaluation and so has no metrics. See `describeNoFolds`. */
type NoteCode = Exclude<WarningCode<'evaluation'>, 'no-folds'>

const tooFewIndependentRows: Caution = {
  gravity: 'uncertain',
  summary: 'It was tested on too few independent rows for its intervals to be trusted.'
}

/** Returns a phrase such as "12 of these rows (10%)". */
function describeShareOfRows(count: number, { rows }: TestMetrics): string {
  return `${formatCount(count)} of these rows (${formatPercent(count / rows, 0)})`
}

/** Returns the closing clause of a message about too few independent rows. */
function untrustworthyClause({ intervals, goal }: TestMetrics): string {
  return intervals[goal]
    ? 'so the intervals cannot be trusted'
    : 'so there is no interval, and the score cannot be trusted'
}

function describeFewGroups(subject: string, count: number, testMetrics: TestMetrics): string {
  const advice = testMetrics.folds ? '' : ' Cross-validation tests on more.'
  return `${subject} come from only ${counted(count, 'group')}, ${untrustworthyClause(testMetrics)}.${advice}`
}

/** Returns a sentence if the model clearly beats the baseline in balanced accuracy or ROC area, and otherwise ''. */
function describeMetricAboveBaseline({ intervals, baseline }: TestMetrics): string {
  for (const name of ['balancedAccuracy', 'rocAuc'] as const) {
    const interval = intervals[name]
    if (interval && interval[0] > (baseline[name] ?? 1)) {
      const comparison = `${formatInterval(name, interval)} against ${formatMetric(name, baseline[name])}`
      return ` It does tell the classes apart: ${metricInWords(name)} is ${comparison}.`
    }
  }
  return ''
}

export const scoreWarningWords: WarningTable<NoteCode, ScoreWarning, TestMetrics> = {
  'copied-rows': {
    caution: {
      gravity: 'misleading',
      summary: 'Many tested rows are copies of rows that it learnt from, so it will do worse on new ones.'
    },
    describe({ count, metricWithoutCopies }, testMetrics) {
      const { goal, rows } = testMetrics
      let message = `${describeShareOfRows(count, testMetrics)} are exact copies of training rows, which flatters the score unless new rows repeat old ones too.`
      if (metricWithoutCopies !== null)
        message += ` On the other ${counted(rows - count, 'row')}, ${metricInWords(goal)} is ${formatMetric(goal, metricWithoutCopies)}.`
      return { message }
    }
  },

  'shared-identifier': {
    caution: {
      gravity: 'misleading',
      summary:
        'It was tested on the same people or things that it learnt from, so it may do worse on new ones.'
    },
    describe: ({ column, count }, testMetrics) => ({
      message: `${describeShareOfRows(count, testMetrics)} share their “${column}” with a training row, and rows of one “${column}” are alike. That flatters the score, unless new rows will be about the same ones. Split by group to test on new ones.`,
      remedies: [{ label: `Group by “${column}”`, change: { split: { by: 'group', column } } }]
    })
  },

  tuned: {
    caution: {
      gravity: 'misleading',
      summary: 'Its settings were chosen on the rows that tested it, so its score is optimistic.'
    },
    describe: ({ settings }) => ({ message: describeTuning(settings) ?? '' })
  },

  'no-better-than-baseline': {
    caution: {
      gravity: 'useless',
      summary: 'By its own goal, it is not clearly better than giving every row one answer.'
    },
    describe(_warning, testMetrics) {
      const { goal, baseline } = testMetrics
      const comparison = `${metricInWords(goal)} ${formatMetric(goal, testMetrics[goal])} against ${formatMetric(goal, baseline[goal])}`
      const verdict = isAheadOfBaseline(testMetrics)
        ? `The model is not clearly better than ${describeBaseline(testMetrics)}: ${comparison}, which could be chance.`
        : `The model is no better than ${describeBaseline(testMetrics)}: ${comparison}.`
      return { message: verdict + describeMetricAboveBaseline(testMetrics) }
    }
  },

  'no-better-than-last-value': {
    caution: { gravity: 'useless', summary: 'Repeating the last known value does as well.' },
    describe(_warning, testMetrics) {
      const { goal, lastValue } = testMetrics
      const comparison = `${formatMetric(goal, lastValue?.[goal])} against the model’s ${formatMetric(goal, testMetrics[goal])}`
      return {
        message: `Repeating the last value does as well or better, if that value is known in time: ${metricInWords(goal)} ${comparison}.`
      }
    }
  },

  'never-predicted': {
    caution: { gravity: 'flawed', summary: 'There is a class that it never predicts.' },
    describe({ classes }) {
      const predicate = classes.length > 1 ? 'are never predicted, so their' : 'is never predicted, so its'
      return { message: `${quotedList(classes)} ${predicate} precision counts as 0.` }
    }
  },

  'small-holdout': {
    caution: {
      gravity: 'uncertain',
      summary: 'It was tested on so few rows that its score is largely luck.'
    },
    describe({ hasFolds }, { rows }) {
      const advice = hasFolds
        ? 'Look at the cross-validated score too.'
        : 'Cross-validation would test on more.'
      return {
        message: `Only ${counted(rows, 'row is', 'rows are')} held out, so this score is largely luck. ${advice}`,
        remedies: hasFolds ? [] : [{ label: 'Use 5 folds', change: { folds: 5 } }]
      }
    }
  },

  'few-groups': {
    caution: tooFewIndependentRows,
    describe: ({ count }, testMetrics) => ({ message: describeFewGroups('These rows', count, testMetrics) })
  },

  'class-in-few-groups': {
    caution: tooFewIndependentRows,
    describe: ({ name, count }, testMetrics) => ({
      message: describeFewGroups(`The rows of “${name}”`, count, testMetrics)
    })
  },

  'few-times': {
    caution: tooFewIndependentRows,
    describe: ({ count }) => ({
      message: `These rows are from only ${counted(count, 'date or time', 'dates or times')}, so the intervals do not cover how one period differs from the next.`
    })
  },

  autocorrelated: {
    caution: tooFewIndependentRows,
    describe({ independentRows }, testMetrics) {
      const { rows, intervals, goal } = testMetrics
      const consequence = intervals[goal] ? 'so the intervals are rough' : untrustworthyClause(testMetrics)
      return {
        message: `Errors close in time are alike. These ${formatCount(rows)} rows are worth about ${counted(independentRows, 'independent one')}, ${consequence}.`
      }
    }
  },

  'heavy-tails': {
    caution: {
      gravity: 'uncertain',
      summary: 'A few of its errors are far larger than the rest, and new rows may bring larger ones.'
    },
    describe({ count }, { goal }) {
      const message = `Half of the squared error comes from ${counted(count, 'row')}. New rows may hold still larger errors, so the intervals of RMSE and R² cannot be trusted.`
      if (goal === 'mae') return { message, remedies: [] }
      return {
        message: `${message} MAE is steadier.`,
        remedies: [{ label: 'Judge by MAE', change: { goal: 'mae' } }]
      }
    }
  },

  'absent-class': {
    caution: null,
    describe({ classes }) {
      const lastAnd = / and (?!.* and )/
      const alternatives = quotedList(classes).replace(lastAnd, ' or ')
      return {
        message: `None of these rows is ${alternatives}, so the scores say nothing of how well such rows are found.`
      }
    }
  },

  'constant-target': {
    caution: null,
    describe: () => ({
      message: 'These rows all have the same value, so there is no variance for R² to measure.'
    })
  },

  'narrow-ranges': {
    caution: null,
    describe: ({ coverage }) => ({
      message: `The ${describeCoverage(coverage)} here, so they are too narrow. These rows have larger errors than the training rows had, as happens when things change over time.`
    })
  },

  'holdout-share': {
    caution: null,
    describe: ({ share }) => ({
      message: `${formatPercent(share, 0)} of the rows are held out, because a group or a date is never split.`
    })
  },

  'chosen-threshold': {
    caution: null,
    describe: () => ({
      message: 'If the threshold was chosen on these same rows, their score is slightly optimistic.'
    })
  },

  'fewer-folds': {
    caution: null,
    describe: ({ foldCount, wanted }) => ({
      message: `The rows make only ${counted(foldCount, 'fold')}, not ${wanted}.`
    })
  },

  'failed-folds': {
    caution: null,
    describe: ({ foldCount, failures }) => ({
      message: `The score leaves out ${failures.length} of the ${foldCount} folds. ${failures[0]}`
    })
  },

  'unfinished-folds': {
    caution: null,
    describe: ({ foldCount, count }) => ({
      message: `The fit did not finish in ${count} of the ${foldCount} folds, so a finished model may score differently.`
    })
  },

  'class-absent-from-fold': {
    caution: null,
    describe: ({ count, classes }) => ({
      message: `In ${counted(count, 'fold')} the training rows lack a class (${quotedList(classes)}), so its rows there count as errors.`
    })
  },

  'uncalibrated-folds': {
    caution: null,
    describe: () => ({
      message:
        'Some folds had too few rows to calibrate probabilities, so there is no log loss, and each fold used its usual threshold.'
    })
  }
}

/**
 * Builds an evaluation by adding warning messages to the metrics. Warnings that the metrics are optimistic come first,
 * then warnings derived from the metrics, and then the rest of `testWarnings`.
 */
export function withNotes(testMetrics: TestMetrics, testWarnings: ScoreWarning[] = []): Evaluation {
  const notes = [...metricWarnings(testMetrics), ...testWarnings].map((warning): FitWarning => {
    const words: WarningWords<ScoreWarning, TestMetrics> = scoreWarningWords[warning.code]
    return { code: warning.code, ...words.describe(warning, testMetrics) }
  })
  const flattering = notes.filter(flattersScore)
  const others = notes.filter((note) => !flattersScore(note))
  return { ...testMetrics, notes: [...flattering, ...others] }
}

export function describeNoFolds({ failures }: OutOfFold): FitWarning {
  const cause = failures[0] ?? 'There are too few rows.'
  return {
    code: 'no-folds',
    message: `There is no cross-validated score, since no fold could be fitted. ${cause}`,
    remedies: [{ label: 'Turn cross-validation off', change: { folds: 0 } }]
  }
}
