import { z } from 'zod'
import { MarginError, type Warning } from '../errors'
import { scalings } from '../features/feature-kind'
import { kernelKinds } from '../svm/kernel'
import { selectionSchema } from './selection'
import { tunedSchema } from './tuned'

function positive(name: string): z.ZodNumber {
  const error = `${name} must be a number greater than 0.`
  return z.number({ error }).positive({ error })
}

function whole(name: string, least: number, most: number): z.ZodNumber {
  const error = `${name} must be a whole number from ${least} to ${most}.`
  return z.number({ error }).int({ error }).min(least, { error }).max(most, { error })
}

const costError = 'C must be a number greater than 0, or “hard” for a hard margin.'
const epsilonError = 'ε (epsilon) must be a number, 0 or more.'
const holdoutError = 'The held-out share must be from 0 to 0.9.'

/** What the user asks for. A null leaves the choice to the rule in docs/fitting.md. */
export const fitSettingsSchema = z.object({
  target: z.string(),
  features: z.array(z.string()),
  select: selectionSchema.nullable(),
  task: z.enum(['classify', 'regress']).nullable(),
  positive: z.string().nullable(),
  kernel: z.enum(kernelKinds),
  cost: z.union([z.literal('hard'), z.number().positive({ error: costError })], { error: costError }),
  gamma: positive('γ (gamma)').nullable(),
  degree: whole('The degree', 1, 20),
  coef0: z.number({ error: 'The kernel’s constant (coef0) must be a number.' }).nullable(),
  epsilon: z.number({ error: epsilonError }).min(0, { error: epsilonError }),
  classWeights: z.union([
    z.enum(['equal', 'balanced']),
    z.array(z.object({ name: z.string(), weight: positive('A class’s weight') }))
  ]),
  probability: z.boolean(),
  /** For two classes: on the probability when there is one, else on the score. */
  threshold: z.number({ error: 'The threshold must be a number.' }).nullable(),
  scale: z.enum(scalings),
  solver: z.enum(['auto', 'dual', 'primal']),
  tolerance: positive('The tolerance').max(1, { error: 'The tolerance must be at most 1.' }),
  timeLimitSeconds: positive('The time limit').nullable(),
  /** Fit on at most this many of the training rows. */
  sampleRows: whole('The sample’s size', 2, 1e9).nullable(),
  holdout: z
    .number({ error: holdoutError })
    .min(0, { error: holdoutError })
    .max(0.9, { error: holdoutError }),
  folds: whole('The number of folds', 0, 100).refine((folds) => folds !== 1, {
    error: 'Cross-validation needs at least 2 folds; 0 turns it off.'
  }),
  /** Learn from every row in the end. The scores are still those of the split. */
  refit: z.boolean(),
  seed: whole('The seed', 0, 2 ** 32 - 1),
  split: z.discriminatedUnion('by', [
    z.object({ by: z.literal('random') }),
    z.object({ by: z.enum(['group', 'time']), column: z.string() })
  ]),
  tuned: tunedSchema.nullable()
})

export type FitSettings = z.infer<typeof fitSettingsSchema>

export const defaultSettings: Omit<FitSettings, 'target' | 'features'> = {
  select: null,
  task: null,
  positive: null,
  kernel: 'rbf',
  cost: 1,
  gamma: null,
  degree: 3,
  coef0: null,
  epsilon: 0.1,
  classWeights: 'equal',
  probability: false,
  threshold: null,
  scale: 'standard',
  solver: 'auto',
  tolerance: 0.001,
  timeLimitSeconds: null,
  sampleRows: null,
  holdout: 0.2,
  folds: 5,
  refit: false,
  seed: 1,
  split: { by: 'random' },
  tuned: null
}

export function checkSettings(unchecked: unknown): FitSettings {
  const parsed = fitSettingsSchema.safeParse(unchecked)
  if (!parsed.success) throw new MarginError('bad-settings', parsed.error.issues[0].message, { usage: true })
  const settings = parsed.data
  if (settings.solver === 'primal' && settings.kernel !== 'linear') {
    throw new MarginError(
      'bad-settings',
      'The primal solver needs the linear kernel. Choose that kernel, or the dual solver.',
      {
        usage: true,
        remedies: [{ label: 'Choose the solver for me', change: { solver: 'auto' } }]
      }
    )
  }
  const { probability, threshold } = settings
  if (probability && threshold !== null && !(threshold > 0 && threshold < 1)) {
    throw new MarginError('bad-settings', 'With probabilities on, the threshold must lie between 0 and 1.', {
      usage: true,
      remedies: [{ label: 'Use the usual threshold', change: { threshold: null } }]
    })
  }
  return settings
}

/** The sentence that refuses a value for one setting, or null if it will do. */
export function refusalOf(setting: keyof FitSettings, value: unknown): string | null {
  return fitSettingsSchema.shape[setting].safeParse(value).error?.issues[0].message ?? null
}

export type FitWarning = Warning<Partial<FitSettings>>
