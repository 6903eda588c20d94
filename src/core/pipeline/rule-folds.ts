// The cross-validation folds on which a decision rule (calibrated probabilities or prediction intervals) is fitted. The
// same folds evaluate the model, so the rule needs hardly any extra fits.
import { type FitSettings, pickSettings, settingsAffecting, settingsKey } from '../settings/settings'
import type { Split } from '../splits/split'
import { fingerprint } from '../table/fingerprint'
import { hashWords } from '../numeric/hash'
import { tableFormulas } from '../table/table'
import { stage, type Work } from '../work'
import { fitFolds, type FoldFit, innerSplits } from './folds'
import { withBriefLearning } from './learn-weights'
import type { FitContext, SolvedFit } from './training'

export const CALIBRATION_FOLDS = 5
/** Below this many rows, the holdout is one more fold. Every score then matters, and the extra fit is quick. */
const MANY_ROWS = 2000

/** `fits[k].fold` is an index into `splits`. A split that could not be trained on has no fit. */
export interface RuleFolds {
  splits: Split[]
  fits: FoldFit[]
}

/** Fits the folds, or returns those that the caller has. */
export type RuleFoldsSource = (work: Work) => Promise<RuleFolds>

/** Caches the latest folds that all converged. Fitting a model's rule and cross-validating it need the same folds. */
let latest: { key: string; fits: FoldFit[] } | null = null

function keyOf({ table }: FitContext, splits: Split[], settingsIn: (fold: number) => FitSettings): string {
  const names = settingsAffecting('target', 'holdout', 'features', 'fit')
  const hashOfRows = (rows: Int32Array): number[] => hashWords(Uint32Array.from(rows))
  const folds = splits.map(({ train, test }, fold) => [
    settingsKey(pickSettings(settingsIn(fold), names)),
    hashOfRows(train),
    hashOfRows(test)
  ])
  return JSON.stringify([fingerprint(table), tableFormulas(table.columns), folds])
}

/** Like `fitFolds`, but does not fit again the folds that it fitted last. */
export async function fitRuleFolds(
  context: FitContext,
  splits: Split[],
  settingsIn: (fold: number) => FitSettings,
  work: Work
): Promise<FoldFit[]> {
  const key = keyOf(context, splits, settingsIn)
  if (latest?.key === key) return latest.fits
  const fits = await fitFolds(context, splits, settingsIn, work)
  if (!work.stopping && fits.every(({ converged }) => converged)) latest = { key, fits }
  return fits
}

/**
 * Splits a fit's rows into folds, and fits them. A model that is refitted on all rows has a `holdout`, and takes the
 * folds of the other rows. The holdout then is one more fold where it is needed: in a short table, and for the latest
 * errors of rows in time order.
 */
export function ownRuleFolds(solved: SolvedFit, holdout?: Split): RuleFoldsSource {
  const { settings } = solved
  const settingsIn = (): FitSettings =>
    settings.kernel === 'learnt' ? withBriefLearning(settings) : settings
  return async (work) => {
    const splits = innerSplits(solved, holdout?.train ?? solved.rows, settings, CALIBRATION_FOLDS)
    const fits = await fitRuleFolds(solved, splits, settingsIn, work)
    const needsHoldout = settings.split.by === 'time' || solved.rows.length < MANY_ROWS
    if (!holdout || !needsHoldout) return { splits, fits }
    const holdoutFits = await fitFolds(solved, [holdout], settingsIn, stage(work, 1, 1))
    return {
      splits: [...splits, holdout],
      fits: [...fits, ...holdoutFits.map((fit) => ({ ...fit, fold: splits.length }))]
    }
  }
}

/** With fewer other folds, a fold's rule would rest on too few scores. */
const MIN_OTHER_FOLDS = 3

/**
 * Returns the folds for the rule of one fold of a cross-validation: those whose test rows it was trained on. So its own
 * test rows are never among the rule's examples. Returns undefined if there are too few, as for the first folds in
 * time.
 */
export function otherFolds({ splits, fits }: RuleFolds, fold: number): RuleFoldsSource | undefined {
  const trainingRows = new Set(splits[fold].train)
  const others = fits.filter((fit) => splits[fit.fold].test.every((row) => trainingRows.has(row)))
  return others.length >= MIN_OTHER_FOLDS ? async () => ({ splits, fits: others }) : undefined
}
