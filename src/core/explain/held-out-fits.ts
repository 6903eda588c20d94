import { cancelled } from '../errors'
import type { FitPlan } from '../pipeline/fit'
import { mapFolds, trainableFolds } from '../pipeline/folds'
import { learn } from '../pipeline/learn'
import type { Model } from '../pipeline/model'
import { settingsForFold } from '../settings/tuned'
import type { Work } from '../work'
import type { HeldOutFit } from './importance'

/** The model with its held-out rows or, where it has seen every row, one fit like it for each fold. */
export async function heldOutFits(plan: FitPlan, model: Model, work: Work): Promise<HeldOutFit[]> {
  if (model.data.holdoutRows.length > 0) return [{ predictor: model, rows: model.data.holdoutRows }]
  const splits = trainableFolds(plan, plan.trainingRows, plan.settings)
  const fits = await mapFolds(splits, work, 'Fitting fold', async ({ train, test }, fold, share) => {
    const { predictor } = await learn(
      plan,
      train,
      { ...settingsForFold(plan.settings, fold), interval: null },
      share
    )
    return { predictor, rows: test }
  })
  if (work.stopping) throw cancelled()
  return fits
}
