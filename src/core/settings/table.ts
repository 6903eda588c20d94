import { z } from 'zod'
import { type Scaling, scalings } from '../features/feature-kind'
import { transformsSchema } from '../features/transform'
import { type Loss, losses } from '../svm/engine'
import { kernelKinds, kernelNames, plainKernelKinds } from '../svm/kernel'
import { type TaskName, taskNames } from '../tasks/by-task'
import { goals } from '../tasks/metrics'
import { searchRecordSchema } from './search-record'
import { selectionSchema } from './selection'
import { positiveNumber, setting, wholeNumber } from './setting'

const costError = 'C must be a number greater than 0, or “hard” for a hard margin.'
const epsilonError = 'ε (epsilon) must be a number, 0 or more.'
const nuError = 'ν (nu) must be a share: greater than 0, and at most 1.'
const intervalError = 'The interval must be a share from 0.5 to 0.999, such as 0.9.'
const holdoutError = 'The held-out share must be from 0 to 0.9.'
const actionCostError = 'The cost of an action must be a number, 0 or more.'
const successError = 'The success rate must be a share: greater than 0, and at most 1.'
const MAX_MONEY = 1e15
const tooMuchMoney = { error: 'That sum is too large. Count in thousands or millions.' }
/** The settings for what an action costs and gains have these fields in common. */
const stakeFields = {
  affects: 'worth',
  tasks: ['classify'],
  resetBy: ['target', 'task', 'positive'],
  kind: 'number'
} as const

/**
 * Every setting, with its schema and its table-independent default. core/defaults/decide.ts chooses the defaults that
 * depend on the table.
 */
export const settingDefinitions = {
  target: setting(z.string(), '', {
    label: 'Target',
    affects: 'target',
    kind: 'text',
    flag: {
      name: '--target',
      value: 'column',
      help: 'the column to predict; for outliers, any that marks known cases'
    }
  }),
  features: setting(z.array(z.string()), [], { label: 'Features', affects: 'features' }),
  transforms: setting(transformsSchema, [], { label: 'Transforms', affects: 'features' }),
  select: setting(selectionSchema.nullable(), null, { label: 'Selection', affects: 'features' }),
  task: setting(z.enum(taskNames).nullable(), null, {
    label: 'Task',
    affects: 'target',
    resetBy: ['target'],
    kind: { classify: 'Classes', regress: 'A number', outliers: 'Unusual rows' } satisfies Record<
      TaskName,
      string
    >,
    flag: {
      name: '--task',
      help: 'by default, from the target’s values; outliers finds unusual rows, and needs no target'
    }
  }),
  positive: setting(z.string().nullable(), null, {
    label: 'Positive class',
    affects: 'fit',
    tasks: ['classify'],
    resetBy: ['target'],
    kind: 'text',
    flag: {
      name: '--positive',
      value: 'class',
      help: 'the class that a positive score means (default: yes, Y, true or 1; else the rarer)'
    }
  }),
  extremes: setting(z.enum(['keep', 'omit']), 'keep', {
    label: 'Extreme targets',
    affects: 'target',
    tasks: ['regress'],
    resetBy: ['target', 'task'],
    decided: true,
    kind: { keep: 'Keep', omit: 'Leave out' },
    flag: { name: '--extremes', help: 'regression: the few rows whose target lies far beyond all others' },
    control: {
      hint: 'The few rows whose target lies far beyond all others, as after a typing mistake',
      advanced: true
    }
  }),
  goal: setting(z.enum(goals).nullable(), null, {
    label: 'Goal',
    affects: 'decision',
    resetBy: ['target', 'task']
  }),
  kernel: setting(z.enum(kernelKinds), 'rbf', {
    label: 'Kernel',
    affects: 'fit',
    decided: true,
    kind: kernelNames,
    flag: { name: '--kernel', help: 'the kernel: rbf, or linear with free text' }
  }),
  cost: setting(
    z.union([z.literal('hard'), z.number().positive({ error: costError })], { error: costError }),
    1,
    { label: 'C', affects: 'fit', tasks: ['classify', 'regress'] }
  ),
  loss: setting(z.enum(losses), 'hinge', {
    label: 'Loss',
    affects: 'fit',
    tasks: ['classify', 'regress'],
    resetBy: ['target', 'task', 'nu', 'basis'],
    decided: true,
    kind: { hinge: 'Hinge', squared: 'Squared' } satisfies Record<Loss, string>,
    flag: { name: '--loss', help: 'what an error costs; in regression, hinge is the ε-insensitive loss' },
    control: {
      hint: 'The hinge loss grows in step with an error, and the squared loss with its square.',
      advanced: true
    }
  }),
  gamma: setting(positiveNumber('γ (gamma)').nullable(), null, {
    label: 'γ',
    affects: 'fit',
    kernels: ['polynomial', 'rbf', 'laplace', 'sigmoid'],
    kind: 'number',
    flag: { name: '--gamma', help: 'γ (default: 1 / (columns × variance); for laplace, its root)' }
  }),
  degree: setting(wholeNumber('The degree', 1, 20), 3, {
    label: 'Degree',
    affects: 'fit',
    kernels: ['polynomial'],
    kind: 'number',
    flag: { name: '--degree', help: 'the polynomial’s degree' },
    control: { label: 'Degree · how curved it may be' }
  }),
  coef0: setting(z.number({ error: 'The kernel’s constant (coef0) must be a number.' }).nullable(), null, {
    label: 'Constant',
    affects: 'fit',
    kernels: ['polynomial', 'sigmoid'],
    resetBy: ['kernel'],
    kind: 'number',
    flag: { name: '--coef0', help: 'the kernel’s constant (default: 1 for polynomial, 0 for sigmoid)' },
    control: { label: 'Kernel’s constant · c' }
  }),
  kernelSteps: setting(wholeNumber('The number of steps of learning the kernel', 1, 10_000), 150, {
    label: 'Steps of learning',
    affects: 'fit',
    kernels: ['learnt'],
    kind: 'number',
    flag: {
      name: '--kernel-steps',
      value: 'n',
      help: 'the learnt kernel: steps of gradient descent on its weights'
    },
    control: {
      label: 'Steps of learning the kernel',
      hint: 'More steps take longer, and may find better weights on a long table',
      advanced: true
    }
  }),
  epsilon: setting(z.number({ error: epsilonError }).min(0, { error: epsilonError }), 0.1, {
    label: 'ε',
    affects: 'fit',
    tasks: ['regress'],
    kind: 'number',
    flag: { name: '--epsilon', help: 'regression: the errors that cost nothing' },
    control: { label: 'ε · errors that cost nothing' }
  }),
  floor: setting(z.enum(['none', 'zero']), 'none', {
    label: 'Lowest prediction',
    affects: 'fit',
    tasks: ['regress'],
    resetBy: ['target', 'task'],
    decided: true,
    kind: { none: 'No limit', zero: '0' },
    flag: { name: '--floor', help: 'regression: zero raises every negative prediction to 0' },
    control: { advanced: true }
  }),
  total: setting(z.enum(['free', 'match']), 'free', {
    label: 'Total of the predictions',
    affects: 'fit',
    tasks: ['regress'],
    resetBy: ['target', 'task'],
    decided: true,
    kind: { free: 'As fitted', match: 'Match the true one' },
    flag: { name: '--total', help: 'regression: match scales the predictions to add up to the true total' },
    control: {
      hint: 'Matching multiplies every prediction by one factor, which takes three more fits to find',
      advanced: true
    }
  }),
  nu: setting(
    z.number({ error: nuError }).gt(0, { error: nuError }).max(1, { error: nuError }).nullable(),
    null,
    {
      label: 'ν',
      affects: 'fit',
      resetBy: ['target', 'task'],
      kind: 'number',
      flag: {
        name: '--nu',
        value: 'share',
        help: 'in place of C, at most this share of rows inside the margin; in place of ε, outside the tube; for outliers, the share to flag (default: 0.05)'
      }
    }
  ),
  weightBy: setting(z.string().nullable(), null, {
    label: 'Row weights',
    affects: 'fit',
    kind: 'text',
    flag: {
      name: '--weight-by',
      value: 'column',
      help: 'how much each row counts, in the fit and in its scores'
    }
  }),
  classWeights: setting(
    z.union([
      z.enum(['equal', 'balanced']),
      z.array(z.object({ name: z.string(), weight: positiveNumber('A class’s weight') }))
    ]),
    'equal',
    { label: 'Weights', affects: 'fit', tasks: ['classify'], resetBy: ['target'] }
  ),
  probability: setting(z.boolean(), false, {
    label: 'Probabilities',
    affects: 'fit',
    tasks: ['classify'],
    kind: 'switch',
    flag: { name: '--probability', help: 'calibrate probabilities on out-of-fold scores' },
    control: { label: 'Give probabilities', hint: 'Calibrated on the folds’ scores' }
  }),
  labelBy: setting(z.enum(['weighted', 'likeliest']), 'weighted', {
    label: 'Predicted class',
    affects: 'fit',
    tasks: ['classify'],
    resetBy: ['target', 'classWeights', 'probability'],
    kind: { weighted: 'By weight and probability', likeliest: 'The likeliest' },
    flag: {
      name: '--label-by',
      help: 'with probabilities: likeliest predicts the likeliest class, whatever the class weights'
    }
  }),
  interval: setting(
    z
      .number({ error: intervalError })
      .min(0.5, { error: intervalError })
      .max(0.999, { error: intervalError })
      .nullable(),
    null,
    {
      label: 'Prediction interval',
      affects: 'fit',
      tasks: ['regress'],
      resetBy: ['target', 'task'],
      kind: 'number',
      flag: {
        name: '--interval',
        value: 'share',
        help: 'regression: give each prediction an interval that should hold this share of the values'
      }
    }
  ),
  classScores: setting(z.boolean(), false, {
    label: 'Class scores',
    affects: 'decision',
    tasks: ['classify'],
    kind: 'switch',
    flag: { name: '--class-scores', help: 'more than two classes: predictions carry a score for each' },
    control: {
      label: 'Give a score for each class',
      hint: 'A class’s score is its votes, plus a fraction that grows with its machines’ scores'
    }
  }),
  threshold: setting(z.number({ error: 'The threshold must be a number.' }).nullable(), null, {
    label: 'Threshold',
    affects: 'decision',
    tasks: ['classify', 'outliers'],
    resetBy: ['target', 'task', 'positive', 'probability'],
    kind: 'number',
    flag: {
      name: '--threshold',
      help: 'two classes: the score, or probability, at which a row is positive; outliers: the score above which it is unusual'
    }
  }),
  actionCost: setting(
    z.number({ error: actionCostError }).min(0, { error: actionCostError }).max(MAX_MONEY, tooMuchMoney),
    0,
    {
      ...stakeFields,
      label: 'Cost of an action',
      flag: { name: '--action-cost', help: 'two classes: what it costs to act on one row' }
    }
  ),
  benefit: setting(positiveNumber('The worth of a success').max(MAX_MONEY, tooMuchMoney).nullable(), null, {
    ...stakeFields,
    label: 'Worth of a success',
    flag: { name: '--benefit', help: 'what an action gains when it succeeds' }
  }),
  benefitBy: setting(z.string().nullable(), null, {
    ...stakeFields,
    kind: 'text',
    label: 'Column of the worth of a success',
    flag: {
      name: '--benefit-by',
      value: 'column',
      help: 'multiply the benefit by this column, and rank by expected gain'
    }
  }),
  costBy: setting(z.string().nullable(), null, {
    ...stakeFields,
    kind: 'text',
    label: 'Column of the cost of an action',
    flag: {
      name: '--cost-by',
      value: 'column',
      help: 'multiply the cost by this column, and rank by expected gain'
    }
  }),
  successRate: setting(
    z.number({ error: successError }).gt(0, { error: successError }).max(1, { error: successError }),
    1,
    {
      ...stakeFields,
      label: 'Success rate',
      flag: {
        name: '--success-rate',
        value: 'share',
        help: 'how often an action on a row of the positive class succeeds'
      }
    }
  ),
  capacity: setting(wholeNumber('The capacity', 1, 1e10).nullable(), null, {
    ...stakeFields,
    label: 'Capacity',
    flag: { name: '--capacity', value: 'rows', help: 'the most rows that can be acted on' }
  }),
  population: setting(wholeNumber('The number of rows to choose from', 1, 1e10).nullable(), null, {
    ...stakeFields,
    label: 'Rows to choose from',
    flag: {
      name: '--out-of',
      value: 'rows',
      help: 'how many rows there are to choose from (default: as many as the table has)'
    }
  }),
  scale: setting(z.enum(scalings), 'standard', {
    label: 'Scaling',
    affects: 'features',
    kind: { standard: 'Standardise', minmax: '0 to 1', none: 'None' } satisfies Record<Scaling, string>,
    flag: { name: '--scale', help: 'how numbers are scaled' }
  }),
  scaleRounds: setting(wholeNumber('The number of rounds of learning scales', 0, 5), 0, {
    label: 'Learnt scales',
    affects: 'features',
    tasks: ['classify', 'regress'],
    kernels: [...plainKernelKinds],
    kind: 'number',
    flag: {
      name: '--learn-scales',
      value: 'rounds',
      help: 'stretch the columns that matter, and shrink the others'
    },
    control: {
      label: 'Learnt scales, in rounds',
      hint: 'Stretches the columns that matter, and shrinks the others. 0 turns it off.',
      advanced: true
    }
  }),
  solver: setting(z.enum(['auto', 'dual', 'primal']), 'auto', {
    label: 'Solver',
    affects: 'fit',
    resetBy: ['kernel'],
    kind: { auto: 'Automatic', dual: 'Dual (SMO)', primal: 'Primal (linear)' },
    flag: { name: '--solver', help: 'the primal solver is for the linear kernel' },
    control: { advanced: true }
  }),
  tolerance: setting(
    positiveNumber('The tolerance').max(1, { error: 'The tolerance must be at most 1.' }),
    0.001,
    {
      label: 'Tolerance',
      affects: 'fit',
      kind: 'number',
      flag: { name: '--tolerance', help: 'stop once no KKT violation is larger than this' },
      control: { hint: 'The solver stops once no KKT violation is larger than this', advanced: true }
    }
  ),
  timeLimitSeconds: setting(positiveNumber('The time limit').nullable(), null, {
    label: 'Time limit',
    affects: 'fit',
    kind: 'number',
    flag: {
      name: '--time-limit',
      value: 'seconds',
      help: 'stop each fit after this long, and keep the unfinished model'
    },
    control: { label: 'Time limit, in seconds', placeholder: 'none', advanced: true }
  }),
  // A basis is a subset of the training rows to which the support vectors are restricted. It speeds up fits of long
  // tables.
  basis: setting(wholeNumber('The basis’s size', 2, 5000).nullable(), null, {
    label: 'Basis',
    affects: 'fit',
    tasks: ['classify', 'regress'],
    kernels: ['polynomial', 'rbf', 'laplace', 'learnt'],
    kind: 'number',
    flag: {
      name: '--basis',
      value: 'rows',
      help: 'for long tables: build the model from this many rows, and fit it to all'
    },
    control: {
      label: 'Rows in the basis',
      hint: 'For long tables: the model is built from this many rows, and fitted to all',
      placeholder: 'exact fit',
      advanced: true
    }
  }),
  sampleRows: setting(wholeNumber('The sample’s size', 2, 1e9).nullable(), null, {
    label: 'Most rows to fit on',
    affects: 'folds',
    kind: 'number',
    flag: { name: '--sample', value: 'rows', help: 'fit on at most this many training rows' },
    control: { placeholder: 'all', advanced: true }
  }),
  holdout: setting(
    z.number({ error: holdoutError }).min(0, { error: holdoutError }).max(0.9, { error: holdoutError }),
    0.2,
    {
      label: 'Held out',
      affects: 'holdout',
      kind: 'number',
      flag: { name: '--holdout', value: 'share', help: 'the share of rows kept for the score; 0 for none' }
    }
  ),
  folds: setting(
    wholeNumber('The number of folds', 0, 100).refine((folds) => folds !== 1, {
      error: 'Cross-validation needs at least 2 folds; 0 turns it off.'
    }),
    5,
    {
      label: 'Cross-validation folds',
      affects: 'folds',
      kind: 'number',
      flag: { name: '--folds', value: 'k', help: 'cross-validation folds; 0 for none' },
      control: { hint: '0 turns it off.' }
    }
  ),
  refit: setting(z.boolean(), false, {
    label: 'All rows',
    affects: 'decision',
    resetBy: ['target', 'task']
  }),
  split: setting(
    z.discriminatedUnion('by', [
      z.object({ by: z.literal('random') }),
      z.object({ by: z.enum(['group', 'time']), column: z.string() }),
      z.object({ by: z.literal('copies'), columns: z.array(z.string()).min(1) })
    ]),
    { by: 'random' },
    { label: 'Split the rows', affects: 'holdout' }
  ),
  seed: setting(wholeNumber('The seed', 0, 2 ** 32 - 1), 1, {
    label: 'Random seed',
    affects: 'holdout',
    kind: 'number',
    flag: { name: '--seed', value: 'n', help: 'for every random choice' },
    control: { hint: 'The same seed gives the same split.' }
  }),
  tuned: setting(searchRecordSchema.nullable(), null, {
    label: 'Tuned',
    affects: 'record',
    resetBy: ['target']
  })
}
