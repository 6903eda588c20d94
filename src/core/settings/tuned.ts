import { z } from 'zod'
import { kernelKinds } from '../svm/kernel'
import { fingerprint } from '../table/fingerprint'
import type { Table } from '../table/table'
import { metricNames } from '../tasks/metrics'
import type { FitSettings } from './settings'

/** The settings that a search varies. */
const candidateSchema = z.object({
  kernel: z.enum(kernelKinds),
  cost: z.number().positive(),
  gamma: z.number().positive().nullable(),
  degree: z.number().int().min(1).max(20),
  epsilon: z.number().min(0)
})

export type Candidate = z.infer<typeof candidateSchema>

/** What a model's settings remember of the search that gave them, so that no score is taken for fairer than it is. */
export const tunedSchema = z.object({
  metric: z.enum(metricNames),
  /** Optimistic: it was picked from many, all scored on the same rows. */
  searchScore: z.number(),
  candidates: z.number().int().positive(),
  chosen: candidateSchema,
  /** For each cross-validation fold, the winner of a search that never saw the fold's test rows. */
  nested: z.array(candidateSchema).nullable(),
  /** The settings that decided which rows the search saw. */
  rows: z.object({
    target: z.string(),
    task: z.enum(['classify', 'regress']).nullable(),
    holdout: z.number(),
    seed: z.number(),
    split: z.string(),
    folds: z.number(),
    sampleRows: z.number().nullable(),
    /** A fingerprint of the target and the split's column. Null once they have been read in another way. */
    data: z.string().nullable()
  })
})

export type Tuned = z.infer<typeof tunedSchema>

export interface TuningEffect {
  crossValidation: 'nested' | 'optimistic'
  /** Optimistic once the split has changed, so that the search saw some of the held-out rows. */
  holdout: 'unseen' | 'optimistic'
}

function splitSettings({
  target,
  task,
  holdout,
  seed,
  split,
  folds,
  sampleRows
}: FitSettings): Omit<Tuned['rows'], 'data'> {
  return {
    target,
    task,
    holdout,
    seed,
    split: split.by === 'random' ? split.by : `${split.by}: ${split.column}`,
    folds,
    sampleRows
  }
}

/** Of the columns that decide a split. */
function splitFingerprint(table: Table, { target, split }: FitSettings): string {
  const names = split.by === 'random' ? [target] : [target, split.column]
  return fingerprint({ ...table, columns: table.columns.filter(({ name }) => names.includes(name)) })
}

export function searchedRows(table: Table, settings: FitSettings): Tuned['rows'] {
  return { ...splitSettings(settings), data: splitFingerprint(table, settings) }
}

/** Settings carried to another reading of the file, where the same split may hold out other rows. */
export function carriedTo(table: Table, settings: FitSettings): FitSettings {
  const { tuned } = settings
  if (!tuned || tuned.rows.data === splitFingerprint(table, settings)) return settings
  return { ...settings, tuned: { ...tuned, rows: { ...tuned.rows, data: null } } }
}

function agree<Item>(first: Item, second: Item, keys: (keyof Item)[]): boolean {
  return keys.every((key) => first[key] === second[key])
}

/** What searching, for the settings or the number of features, means for a model's scores. Null if there was none. */
export function tuningEffect(settings: FitSettings): TuningEffect | null {
  const { tuned, select } = settings
  if (tuned?.rows.target !== settings.target)
    return select?.charted ? { crossValidation: 'optimistic', holdout: 'unseen' } : null
  const rows = splitSettings(settings)
  const sameHoldout =
    tuned.rows.data !== null && agree(rows, tuned.rows, ['task', 'holdout', 'seed', 'split'])
  const sameFolds = sameHoldout && agree(rows, tuned.rows, ['folds', 'sampleRows'])
  const asChosen = agree<Pick<FitSettings, keyof Candidate>>(
    settings,
    tuned.chosen,
    candidateSchema.keyof().options
  )
  return {
    crossValidation: tuned.nested && sameFolds && asChosen && !select?.charted ? 'nested' : 'optimistic',
    holdout: sameHoldout || settings.holdout === 0 ? 'unseen' : 'optimistic'
  }
}

/** What to fit in one fold of the model's own cross-validation. */
export function settingsForFold(settings: FitSettings, fold: number): FitSettings {
  const candidate = tuningEffect(settings)?.crossValidation === 'nested' && settings.tuned?.nested?.[fold]
  return candidate ? withCandidate(settings, candidate) : settings
}

export function withCandidate(settings: FitSettings, candidate: Candidate): FitSettings {
  const ownKernel = candidate.kernel === settings.kernel
  // The constant and the primal solver belong to the kernel that they were set for.
  return { ...settings, ...candidate, ...(ownKernel ? {} : { coef0: null, solver: 'auto' }) }
}
